// Convolutions, matrix products and pooling.
#include "program/composite/layers.h"

#include <array>

#include "formats/mslite/container.h"
#include "formats/mslite/lower/quantization.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

using prim::Integers;
using prim::Padding;

// Models from MindSpore itself may state all four axes, channels first.
Integers height_and_width(NodeLowering& n, std::string_view name) {
  const Integers values = n.integers(name);
  if (values.size() == 4) return {values[2], values[3]};
  return n.integers(name, 2);
}

// VALID still honours stored pads.
prim::Window window_of(NodeLowering& n, std::string_view strides, std::string_view pads) {
  prim::Window window{.strides = height_and_width(n, strides)};
  window.padding = n.choice<Padding>("pad_mode", {{"PAD", Padding::stated},
                                                  {"VALID", Padding::stated},
                                                  {"SAME", Padding::same_upper},
                                                  {"SAME_LOWER", Padding::same_lower}});
  if (!n.integers(pads).empty() && window.padding == Padding::stated) {
    std::tie(window.pads_before, window.pads_after) = unzip(n.integers(pads, 4));
  }
  return window;
}

prim::Window convolution_window(NodeLowering& n) {
  // The weights' shape says the same, and converters leave these unset or wrong.
  n.ignore({"kernel_size", "in_channel", "out_channel", "mode"});
  prim::Window window = window_of(n, "stride", "pad_list");
  if (n.has("dilation")) window.dilations = height_and_width(n, "dilation");
  return window;
}

// Training graphs of the old schema may keep their weights as [O, I, KH, KW].
bool has_channels_first_weights(NodeLowering& n) {
  if (n.version() == current_generation) return false;
  const Integers kernel = height_and_width(n, "kernel_size");
  const Shape dims = n.b.dims(n.input(1));
  return dims.size() == 4 && kernel != Integers{dims[1], dims[2]} && kernel == Integers{dims[2], dims[3]};
}

Vars lower_convolution(Operation& op) {
  LayerOperands in(op, 0);
  if (has_channels_first_weights(op.n)) in.weights = op.b.to_channels_last(in.weights);
  std::int64_t groups = op.n.integer("group");
  if (groups == 0) groups = op.b.dim(in.x, -1) / std::max<std::int64_t>(op.b.dim(in.weights, -1), 1);
  const prim::Conv conv{.window = convolution_window(op.n), .groups = groups};
  return {in.result_of(op.b.emit(conv, {in.x, in.weights, in.bias, in.x_zero_point, in.weight_zero_point}))};
}

// The runtime's sizes: input * stride for SAME, and for VALID those of a kernel without dilation.
void state_transposed_pads(NodeLowering& n, const Shape& weights, prim::Window& window) {
  const Integers added = n.integers("output_paddings").empty() ? Integers{0, 0} : n.integers("output_paddings", 2);
  const bool is_valid = n.text("pad_mode") == "VALID";
  window.dilations.resize(2, 1);
  window.pads_before.resize(2);
  window.pads_after.resize(2);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::int64_t kernel = weights[axis + 1];
    const std::int64_t reach = checked_add(checked_multiply(kernel - 1, window.dilations[axis]), 1);
    std::int64_t& before = window.pads_before[axis];
    std::int64_t& after = window.pads_after[axis];
    if (window.padding != Padding::stated) {
      const std::int64_t surplus = checked_add(reach, checked_multiply(window.strides[axis], -1));
      before = checked_add(surplus, checked_multiply(added[axis], -1)) / 2;
      after = surplus - before;
    } else if (is_valid) {
      before = 0;
      after = reach - kernel;
    }
    after = checked_add(after, checked_multiply(added[axis], -1));
  }
  window.padding = Padding::stated;
}

Vars lower_transposed_convolution(Operation& op) {
  Builder& b = op.b;
  op.n.ignore({"pad"});
  const Shape shape = b.static_shape(op.n.input(1));
  if (shape.size() != 4) fail_invalid("its weights are ", shape_text(shape), ", but need four axes");
  const std::int64_t groups = op.n.integer("group") == 0 ? shape[0] : op.n.integer("group");
  const bool is_depthwise = groups == shape[0] && shape[3] == 1;
  if (groups < 1 || shape[0] % groups != 0)
    fail_invalid(counted(shape[0], "channel"), " cannot make ", groups, " groups");

  // In other groups no axis of the weights is the result's channels, so scales along any are applied to real numbers.
  const LayerOperands in(op, is_depthwise ? 0 : groups == 1 ? 3 : 1);
  prim::ConvTranspose conv{.window = convolution_window(op.n), .groups = groups};
  state_transposed_pads(op.n, shape, conv.window);
  const Var grouped = b.reshape(in.weights, {groups, shape[0] / groups, shape[1], shape[2], shape[3]});
  const Var weights = flatten(b, b.transpose(grouped, {0, 4, 2, 3, 1}), 0, 1);
  return {in.result_of(b.emit(conv, {in.x, weights, in.bias, in.x_zero_point, in.weight_zero_point}))};
}

// A depthwise convolution whose filters each pick one tap lays the windows out as channels.
Vars lower_adder(Operation& op) {
  Builder& b = op.b;
  if (op.n.integer("group") > 1) op.n.refuse_value("group", concat(op.n.integer("group")));
  const Var weights = op.input(1);
  const std::int64_t channels = b.dim(weights, 3);
  const std::int64_t taps = checked_multiply(b.dim(weights, 1), b.dim(weights, 2));
  const Var places = b.iota(b.index(taps));
  const Var identity = b.convert(b.equal(unsqueeze(b, places, {1}), places), b.dtype(weights));
  const Var pickers =
      b.reshape(b.broadcast(identity, {channels, taps, taps}), {-1, b.dim(weights, 1), b.dim(weights, 2), 1});
  const Var windows =
      b.emit(prim::Conv{.window = convolution_window(op.n), .groups = channels}, {op.input(0), pickers});
  const Var filters = flatten_to_matrix(b, b.to_channels_first(weights), 1);
  const Var distances = b.unary(prim::UnaryOp::abs, b.subtract(unsqueeze(b, windows, {3}), filters));
  const Var sums = b.unary(prim::UnaryOp::negate, b.reduce(prim::ReduceOp::sum, distances, {-1}, false));
  return {op.input_count() > 2 ? b.add(sums, op.input(2)) : sums};
}

Var multiply(Builder& b, const LayerOperands& in, Var x, bool transpose_a, bool transpose_b) {
  const Var products = in.x_zero_point ? b.emit(prim::MatMul{.transpose_a = transpose_a, .transpose_b = transpose_b},
                                                {x, in.weights, in.x_zero_point, in.weight_zero_point})
                                       : matmul(b, x, in.weights, transpose_a, transpose_b);
  return in.result_of(in.bias ? b.add(products, b.reshape(in.bias, {-1})) : products);
}

Vars lower_full_connection(Operation& op) {
  Builder& b = op.b;
  op.n.ignore({"has_bias", "axis"});
  const LayerOperands in(op, 0);
  const Var result = multiply(b, in, b.reshape(in.x, {-1, b.dim(in.weights, 1)}), false, true);
  if (!op.n.boolean("use_axis")) return {result};
  const Var leading = b.sizes_of(in.x, axes_between(0, b.axis(in.x, op.n.integer("axis"))));
  return {b.reshape(result, b.join_lists({leading, {b.dim(in.weights, 0)}}))};
}

Vars lower_matmul(Operation& op) {
  Builder& b = op.b;
  const bool transpose_b = op.n.boolean("transpose_b");
  const LayerOperands in(op, transpose_b && b.rank(op.n.input(1)) > 1 ? -2 : -1);
  // The runtime takes the [N, C, 1, 1] of a global pooling for a matrix.
  const Shape dims = b.dims(in.x);
  const bool is_pooled = dims.size() == 4 && dims[2] == 1 && dims[3] == 1 && b.rank(in.weights) == 2 &&
                         b.dims(in.weights)[transpose_b ? 1 : 0] > 1;
  return {multiply(b, in, is_pooled ? squeeze(b, in.x, {2, 3}) : in.x, op.n.boolean("transpose_a"), transpose_b)};
}

// x is [batch, time, width]. Each run of `count` entries of `frames` becomes one frame of the result.
Var splice(Builder& b, Var x, Var frames, std::size_t count) {
  const std::int64_t width = checked_multiply(static_cast<std::int64_t>(count), b.dim(x, 2));
  return b.reshape(b.gather(x, frames, 1), b.join_lists({b.sizes_of(x, {0}), {-1, width}}));
}

Vars lower_splice(Operation& op) {
  op.n.ignore({"output_dim"});
  return {splice(op.b, op.input(0), op.b.list(op.n.integers("forward_indexes")), op.n.integers("context").size())};
}

Vars lower_affine(Operation& op) {
  Builder& b = op.b;
  op.n.ignore({"output_dim"});
  const LayerOperands in(op, op.n.boolean("transpose_b") ? -2 : -1);
  const Integers context = op.n.integers("context");
  if (context.empty()) fail_invalid("its context is empty");
  const Var offsets = b.subtract(b.list(context), context.front());
  const Var starts = b.iota(b.subtract(b.sizes_of(in.x, {1}), b.slice(offsets, 0, -1, slice_end)));
  const Var frames = splice(b, in.x, b.add(unsqueeze(b, starts, {1}), offsets), context.size());
  return {multiply(b, in, frames, op.n.boolean("transpose_a"), op.n.boolean("transpose_b"))};
}

Var pool(Operation& op, prim::PoolOp kind) {
  NodeLowering& n = op.n;
  if (n.boolean("global")) {
    n.ignore({"kernel_size", "strides", "pad", "pad_mode", "round_mode", "avgMode"});
    return op.b.reduce(kind == prim::PoolOp::max ? prim::ReduceOp::max : prim::ReduceOp::mean, op.input(0), {1, 2},
                       true);
  }
  prim::Pool pool{.op = kind, .kernel = height_and_width(n, "kernel_size"), .window = window_of(n, "strides", "pad")};
  if (n.text("round_mode") == "CEIL" && pool.window.padding == Padding::stated) {
    pool.window.rounding = prim::WindowRounding::ceil;
  }
  // Only the old schema can ask for this.
  if (n.integer("avgMode", 0) == 1) pool.divisor = prim::PoolDivisor::kernel;
  return op.b.emit(pool, {op.input(0)});
}

constexpr auto layers_operators = std::to_array<Rule>({
    {"AdderFusion", lower_adder},
    {"Affine", lower_affine},
    {"AvgPoolFusion", [](Operation& op) { return Vars{pool(op, prim::PoolOp::average)}; }},
    {"Conv2DFusion", lower_convolution},
    {"Conv2dTransposeFusion", lower_transposed_convolution},
    {"FullConnection", lower_full_connection},
    {"MatMulFusion", lower_matmul},
    {"MaxPoolFusion", [](Operation& op) { return Vars{pool(op, prim::PoolOp::max)}; }},
    {"Splice", lower_splice},
});

}  // namespace

Rules layer_rules() { return layers_operators; }

}  // namespace tl::mslite
