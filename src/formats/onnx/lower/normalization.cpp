// Normalisation. Images are [N, C, spatial...].

#include "formats/onnx/lower/rules.h"
#include "program/composite/layers.h"

namespace tl::onnx {
namespace {

using prim::Integers;
using prim::ReduceOp;
using prim::UnaryOp;

// The scale and the bias are the inputs 1 and 2, spread by `spread`.
template <class Spread>
Var scaled_and_shifted(NodeLowering& n, Var x, const Spread& spread) {
  Builder& b = n.b;
  x = b.multiply(x, spread(b.convert(n.input(1), b.dtype(x))));
  return n.optional_input(2) ? b.add(x, spread(b.convert(n.input(2), b.dtype(x)))) : x;
}

Var scaled_by_channel(NodeLowering& n, Var x) {
  return scaled_and_shifted(n, x, [&](Var vector) { return along_axis(n.b, vector, 1, n.b.rank(x)); });
}

struct Moments {
  Var mean;
  Var variance;
};

Moments moments_of(Builder& b, Var x, const Integers& axes) {
  const Var mean = b.reduce(ReduceOp::mean, x, axes, true);
  const Var centered = b.subtract(x, mean);
  return {mean, b.reduce(ReduceOp::mean, b.multiply(centered, centered), axes, true)};
}

void batch_normalization(NodeLowering& n) {
  Builder& b = n.b;
  Var x = n.input(0);
  const double momentum = n.real("momentum");
  std::array<Var, 4> terms{n.input(1), n.input(2), n.input(3), n.input(4)};
  // With spatial = 0, every element of a sample has statistics of its own.
  const bool is_flattened = !n.boolean("spatial", true) || b.rank(x) == 1;
  if (is_flattened) {
    x = flatten_to_matrix(b, x, 1);
    for (Var& term : terms) term = b.reshape(term, {-1});
  }
  if (n.boolean("training_mode", false)) {
    Integers axes = axes_between(2, b.rank(x));
    axes.push_back(0);
    const auto [mean, variance] = moments_of(b, widened(b, x), axes);
    for (const std::size_t i : {2U, 3U}) {
      const Var current = b.convert(b.reshape(i == 2 ? mean : variance, {-1}), b.dtype(terms[i]));
      n.set_output(i - 1, b.add(b.multiply(terms[i], momentum), b.multiply(current, 1 - momentum)));
      terms[i] = current;
    }
  }
  const Var result = batch_normalize(b, x, terms[0], terms[1], terms[2], terms[3], n.real("epsilon"), 1);
  n.set_output(is_flattened ? b.reshape(result, b.shape_of(n.input(0))) : result);
}

void instance_normalization(NodeLowering& n) {
  const Var x = widened(n.b, n.input(0));
  set_rounded(n, scaled_by_channel(n, standardize(n.b, x, axes_between(2, n.b.rank(x)), n.real("epsilon"))));
}

// Before opset 21 the scale and the bias are for each group, not for each channel.
void group_normalization(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"stash_type"});
  const Var x = widened(b, n.input(0));
  const Var groups = b.reshape(x, b.join_lists({b.sizes_of(x, {0}), {n.integer("num_groups"), -1}}));
  const Var standard = standardize(b, groups, {2}, n.real("epsilon"));
  set_rounded(n, opset_of(n) < 21 ? b.reshape(scaled_by_channel(n, standard), b.shape_of(x))
                                  : scaled_by_channel(n, b.reshape(standard, b.shape_of(x))));
}

Integers trailing_axes(NodeLowering& n) {
  return axes_between(n.b.axis(n.input(0), n.integer("axis")), n.b.rank(n.input(0)));
}

void layer_normalization(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = widened(b, n.input(0));
  const Integers axes = trailing_axes(n);
  const double epsilon = n.real("epsilon");
  const DType stash = type_attribute(n, "stash_type", DType::float32);
  set_rounded(n, scaled_and_shifted(n, standardize(b, x, axes, epsilon), [](Var term) { return term; }));
  if (n.output_count() < 2) return;
  const auto [mean, variance] = moments_of(b, x, axes);
  n.set_output(1, b.convert(mean, stash));
  n.set_output(2, b.convert(b.unary(UnaryOp::rsqrt, b.add(variance, epsilon)), stash));
}

void root_mean_square_normalization(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"stash_type"});
  const Var x = widened(b, n.input(0));
  const Var mean_square = b.reduce(ReduceOp::mean, b.multiply(x, x), trailing_axes(n), true);
  const Var unit = b.divide(x, b.unary(UnaryOp::sqrt, b.add(mean_square, n.real("epsilon"))));
  n.set_output(b.convert(b.multiply(unit, b.convert(n.input(1), b.dtype(x))), b.dtype(n.input(1))));
}

void mean_variance_normalization(NodeLowering& n) {
  Integers axes = n.integers("axes");
  if (axes.empty()) axes = axes_between(0, n.b.rank(n.input(0)));
  n.set_output(standardize(n.b, n.input(0), axes, n.real("epsilon", 1e-9), EpsilonMode::outside_root));
}

void unit_normalization(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = widened(b, n.input(0));
  const std::int64_t order = n.integer("p");
  if (order != 1 && order != 2) n.refuse_value("p", concat(order));
  const Var terms = order == 1 ? b.unary(UnaryOp::abs, x) : b.multiply(x, x);
  const Var sum = b.reduce(ReduceOp::sum, terms, {n.integer("axis")}, true);
  set_rounded(n, b.select(b.equal(sum, 0), 0, b.divide(x, order == 1 ? sum : b.unary(UnaryOp::sqrt, sum))));
}

void local_response(NodeLowering& n) {
  const std::int64_t size = n.integer("size");
  if (size < 1) fail_invalid("its size is ", size);
  n.set_output(local_response_normalize(n.b, n.input(0),
                                        {.axes = {1},
                                         .before = (size - 1) / 2,
                                         .after = size / 2,
                                         .bias = n.real("bias"),
                                         .alpha = n.real("alpha") / static_cast<double>(size),
                                         .beta = n.real("beta")}));
}

constexpr auto normalization_operators = std::to_array<Rule>({
    {"BatchNormalization", batch_normalization},
    {"GroupNormalization", group_normalization},
    {"InstanceNormalization", instance_normalization},
    {"LRN", local_response},
    {"LayerNormalization", layer_normalization},
    {"LpNormalization", unit_normalization},
    {"MeanVarianceNormalization", mean_variance_normalization},
    {"RMSNormalization", root_mean_square_normalization},
});

}  // namespace

Rules normalization_rules() { return normalization_operators; }

}  // namespace tl::onnx
