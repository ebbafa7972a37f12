// Reductions, and the normalisations that are built on them.
#include <array>
#include <cmath>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::openvino {
namespace {

using prim::ReduceOp;
using prim::UnaryOp;

Var reduced(NodeLowering& n, ReduceOp op, Var x) {
  return n.b.reduce(op, x, n.b.integers(n.input(1)), n.boolean("keep_dims"));
}

template <ReduceOp op>
void reduce(NodeLowering& n) {
  n.set_output(reduced(n, op, n.input(0)));
}

void sum_of_magnitudes(NodeLowering& n) {
  n.set_output(reduced(n, ReduceOp::sum, n.b.unary(UnaryOp::abs, n.input(0))));
}

void euclidean_length(NodeLowering& n) {
  const Var x = n.input(0);
  if (is_integer(n.b.dtype(x))) fail_unsupported("ReduceL2 of integers is not supported");
  n.set_output(n.b.unary(UnaryOp::sqrt, reduced(n, ReduceOp::sum, n.b.multiply(x, x))));
}

void cumulative_sum(NodeLowering& n) {
  Builder& b = n.b;
  const std::int64_t axis = b.axis(n.input(0), n.optional_input(1) ? b.integer(n.input(1)) : 0);
  n.set_output(b.emit(prim::CumulativeSum{axis, n.boolean("exclusive"), n.boolean("reverse")}, {n.input(0)}));
}

void top_k(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"stable"});  // Ours always is.
  const prim::TopK top{.axis = b.axis(n.input(0), n.integer("axis")),
                       .largest = n.choice<bool>("mode", {{"max", true}, {"min", false}}),
                       .in_index_order = n.choice<bool>("sort", {{"index", true}, {"value", false}, {"none", false}})};
  const Vars results = b.emit_all(top, {n.input(0), scalar_input(n, 1)});
  n.set_output(0, results[0]);
  n.set_output(1, b.convert(results[1], type_attribute(n, "index_element_type")));
}

template <bool is_log>
void softmax(NodeLowering& n) {
  n.set_output(n.b.softmax(n.input(0), n.integer("axis"), is_log));
}

void batch_norm(NodeLowering& n) {
  // Before opset5 the data comes third.
  const auto [data, gamma, beta] = opset_of(n) < 5 ? std::array{2U, 0U, 1U} : std::array{0U, 1U, 2U};
  n.set_output(
      batch_normalize(n.b, n.input(data), n.input(gamma), n.input(beta), n.input(3), n.input(4), n.real("epsilon"), 1));
}

void group_norm(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Var grouped = b.reshape(x, b.join_lists({b.sizes_of(x, {0}), {n.integer("num_groups"), -1}}));
  const Var standard = b.reshape(standardize(b, grouped, {2}, n.real("epsilon")), b.shape_of(x));
  const Var scaled = b.multiply(standard, along_axis(b, n.input(1), 1, b.rank(x)));
  n.set_output(b.add(scaled, along_axis(b, n.input(2), 1, b.rank(x))));
}

prim::Integers mean_axes(NodeLowering& n) {
  if (opset_of(n) >= 6) return n.b.integers(n.input(1));
  const bool spans_channels = n.boolean("across_channels", false);
  const prim::Integers listed = n.integers("reduction_axes");
  return listed.empty() ? axes_between(spans_channels ? 1 : 2, n.b.rank(n.input(0))) : listed;
}

void mean_variance_norm(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const prim::Integers axes = mean_axes(n);
  const double epsilon = n.real("eps");
  const auto mode = opset_of(n) < 6 ? EpsilonMode::inside_root
                                    : n.choice<EpsilonMode>("eps_mode", {{"inside_sqrt", EpsilonMode::inside_root},
                                                                         {"outside_sqrt", EpsilonMode::outside_root}});
  n.set_output(n.boolean("normalize_variance") ? standardize(b, x, axes, epsilon, mode)
                                               : b.subtract(x, b.reduce(ReduceOp::mean, x, axes, true)));
}

void l2_norm(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const prim::Integers axes = b.integers(n.input(1));
  const double epsilon = n.real("eps");
  const auto mode = n.choice<EpsilonMode>("eps_mode", {{"add", EpsilonMode::inside_root}, {"max", EpsilonMode::floor}});
  // With no axes, each element is divided by itself, and zero stays zero.
  n.set_output(axes.empty() ? b.convert(b.convert(x, DType::boolean), b.dtype(x))
                            : l2_normalize(b, x, axes, epsilon, mode));
}

void global_response_norm(NodeLowering& n) {
  n.set_output(l2_normalize(n.b, n.input(0), {1}, n.real("bias"), EpsilonMode::inside_root));
}

void local_response_norm(NodeLowering& n) {
  const prim::Integers axes = n.b.integers(n.input(1));
  const std::int64_t size = n.integer("size");
  if (size < 1) fail_invalid("the size is ", size);
  if (size % 2 == 0) fail_unsupported("LRN with an even size has no agreed window");
  const LocalResponse response{.axes = axes,
                               .before = size / 2,
                               .after = size / 2,
                               .bias = n.real("bias"),
                               .alpha = n.real("alpha") / std::pow(size, axes.size()),
                               .beta = n.real("beta")};
  n.set_output(local_response_normalize(n.b, n.input(0), response));
}

constexpr auto reduction_operators = std::to_array<Rule>({
    {"BatchNormInference", batch_norm},
    {"CumSum", cumulative_sum},
    {"GRN", global_response_norm},
    {"GroupNormalization", group_norm},
    {"LRN", local_response_norm},
    {"LogSoftmax", softmax<true>},
    {"MVN", mean_variance_norm},
    {"NormalizeL2", l2_norm},
    {"ReduceL1", sum_of_magnitudes},
    {"ReduceL2", euclidean_length},
    {"ReduceLogicalAnd", reduce<ReduceOp::all>},
    {"ReduceLogicalOr", reduce<ReduceOp::any>},
    {"ReduceMax", reduce<ReduceOp::max>},
    {"ReduceMean", reduce<ReduceOp::mean>},
    {"ReduceMin", reduce<ReduceOp::min>},
    {"ReduceProd", reduce<ReduceOp::product>},
    {"ReduceSum", reduce<ReduceOp::sum>},
    {"Softmax", softmax<false>},
    {"TopK", top_k},
});

}  // namespace

Rules reduction_rules() { return reduction_operators; }

}  // namespace tl::openvino
