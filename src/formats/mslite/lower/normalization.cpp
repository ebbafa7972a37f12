#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::mslite {
namespace {

// Applies inputs 1 and 2, if the node has them, after giving each the shape that lines it up with x.
Var scale_and_shift(Operation& op, Var x, const IntegerList& shape) {
  Builder& b = op.b;
  if (op.input_count() > 1) x = b.multiply(x, b.reshape(op.input(1), shape));
  return op.input_count() > 2 ? b.add(x, b.reshape(op.input(2), shape)) : x;
}

// For a vector along axis 1.
prim::Integers channels_first_shape(Builder& b, Var x) {
  prim::Integers shape(static_cast<std::size_t>(b.rank(x) - b.axis(x, 1)), 1);
  shape[0] = -1;
  return shape;
}

Vars lower_batch_norm(Operation& op) {
  if (op.n.boolean("is_training") || op.input_count() != 3) fail_unsupported("BatchNorm in its training form");
  return {batch_normalize(op.b, op.input(0), {}, {}, op.input(1), op.input(2), op.n.real("epsilon"), -1)};
}

Vars lower_fused_batch_norm(Operation& op) {
  op.n.ignore({"momentum", "mode"});
  return {
      batch_normalize(op.b, op.input(0), op.input(1), op.input(2), op.input(3), op.input(4), op.n.real("epsilon"), -1)};
}

// Converters have written it in both layouts. The length of its scale tells which, or else the input's own tag.
bool normalizes_channels_last(Operation& op) {
  const Shape dims = op.b.dims(op.input(0));
  if (dims.size() != 4) return false;
  const std::int64_t channels = element_count(op.b.static_shape(op.input(1)));
  if ((dims[1] == channels) != (dims[3] == channels)) return dims[3] == channels;
  return op.n.model[op.n.model[op.n.input_value(0)].layout] == "NHWC";
}

Vars lower_instance_norm(Operation& op) {
  const Var x = op.input(0);
  const double epsilon = op.n.real("epsilon");
  if (normalizes_channels_last(op)) return {scale_and_shift(op, standardize(op.b, x, {1, 2}, epsilon), {-1})};
  const Var standard = standardize(op.b, x, axes_between(2, op.b.rank(x)), epsilon);
  return {scale_and_shift(op, standard, channels_first_shape(op.b, x))};
}

// Unlike the other image operators, it is channels first.
Vars lower_group_norm(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const Var groups = b.reshape(x, b.join_lists({b.sizes_of(x, {0}), {op.n.integer("num_groups"), -1}}));
  const Var standard = b.reshape(standardize(b, groups, {2}, op.n.real("epsilon")), b.shape_of(x));
  return {op.n.boolean("affine") ? scale_and_shift(op, standard, channels_first_shape(b, x)) : standard};
}

Vars lower_layer_norm(Operation& op) {
  Builder& b = op.b;
  op.n.ignore({"elementwise_affine"});
  const Var x = op.input(0);
  const auto trailing = [&](std::string_view first) { return axes_between(b.axis(x, op.n.integer(first)), b.rank(x)); };
  const prim::Integers axes = trailing("begin_norm_axis");
  const Var standard = standardize(b, x, axes, op.n.real("epsilon"));
  const Var result = scale_and_shift(op, standard, b.sizes_of(x, trailing("begin_params_axis")));
  if (op.n.output_count() == 1) return {result};
  const Var mean = b.reduce(prim::ReduceOp::mean, x, axes, true);
  return {result, mean,
          b.reduce(prim::ReduceOp::mean, b.binary(prim::BinaryOp::squared_difference, x, mean), axes, true)};
}

Vars lower_scale(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const Var scale = op.input(1);
  const std::int64_t trailing = b.rank(x) - b.axis(x, op.n.integer("axis")) - b.rank(scale);
  if (trailing < 0) fail_invalid("its scale has more axes than the input has from its axis on");
  const prim::Integers ones(static_cast<std::size_t>(trailing), 1);
  return {scale_and_shift(op, x, b.join_lists({b.shape_of(scale), ones}))};
}

Vars lower_l2_normalize(Operation& op) {
  const Var x = op.input(0);
  prim::Integers axes = op.n.integers("axis");
  if (axes.empty()) axes = axes_between(0, op.b.rank(x));
  // The runtime raises a smaller epsilon to this.
  constexpr double least_epsilon = 1e-6;
  return {l2_normalize(op.b, x, axes, std::max(op.n.real("epsilon"), least_epsilon), EpsilonMode::floor)};
}

Vars lower_lp_normalization(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const prim::Integers axes{op.n.integer("axis")};
  const std::int64_t order = op.n.integer("p");
  if (order == 2) return {l2_normalize(b, x, axes, 0, EpsilonMode::floor)};
  if (order != 1) op.n.refuse_value("p", concat(order));
  return {b.divide(x, b.reduce(prim::ReduceOp::sum, b.unary(prim::UnaryOp::abs, x), axes, true))};
}

Vars lower_lrn(Operation& op) {
  NodeLowering& n = op.n;
  const std::string region = n.text("norm_region", "");
  if (!region.empty() && region != "ACROSS_CHANNELS") n.refuse_value("norm_region", region);
  const std::int64_t radius = n.integer("depth_radius");
  const LocalResponse response{{-1}, radius, radius, n.real("bias"), n.real("alpha"), n.real("beta")};
  return {local_response_normalize(op.b, op.input(0), response)};
}

constexpr auto normalization_operators = std::to_array<Rule>({
    {"BatchNorm", lower_batch_norm},
    {"FusedBatchNorm", lower_fused_batch_norm},
    {"GroupNormFusion", lower_group_norm},
    {"InstanceNorm", lower_instance_norm},
    {"L2NormalizeFusion", lower_l2_normalize},
    {"LRN", lower_lrn},
    {"LayerNormFusion", lower_layer_norm},
    {"LogSoftmax", [](Operation& op) { return Vars{op.b.softmax(op.input(0), op.n.integer("axis"), true)}; }},
    {"LpNormalization", lower_lp_normalization},
    {"ScaleFusion", lower_scale},
    {"Softmax", [](Operation& op) { return Vars{op.b.softmax(op.input(0), op.n.integers("axis", 1)[0])}; }},
});

}  // namespace

Rules normalization_rules() { return normalization_operators; }

}  // namespace tl::mslite
