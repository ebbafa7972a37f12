#include "runtime/tuned/heads.h"

#include <algorithm>
#include <cmath>

#include "kernels/matrix_product.h"
#include "kernels/pooling.h"
#include "kernels/reduction.h"
#include "kernels/winograd.h"
#include "runtime/ops/arrange.h"
#include "runtime/ops/filter.h"
#include "runtime/ops/matmul.h"
#include "runtime/ops/pool.h"
#include "runtime/ops/windows.h"

namespace tl::runtime {
namespace {

using kernels::Stage;
using kernels::Storage;

// Of the tables that a kernel is made with, before the memory of the run is reckoned.
constexpr std::int64_t most_table_rows = 1 << 22;

// A convolution, or a matrix product seen as one.
struct Layer {
  kernels::Image image;
  std::int64_t groups = 1;
  std::size_t outputs = 0;
  Var bias;
  Var zero_point;
  Var weight_zero_point;
};

kernels::Image image_of(const Facts& facts, Var x, const prim::Window& window, Dims kernel) {
  const Shape& shape = facts.shape(x);
  return {kernel_window(shape.front(), window_geometry(window, spatial_axes(shape), kernel)),
          static_cast<std::size_t>(shape.back()), facts.storage(x).value_or(Storage::float32)};
}

std::optional<Layer> layer_of(const Facts& facts, const Step& step) {
  const Var x = step.inputs[0];
  const Var weights = operand_of(step, 1);
  const auto outputs = [&] { return static_cast<std::size_t>(facts.shape(step.outputs[0]).back()); };
  if (!facts.constant(weights)) return std::nullopt;
  if (const auto* conv = primitive_of<prim::Conv>(step)) {
    return Layer{image_of(facts, x, conv->window, spatial_axes(facts.shape(weights))),
                 conv->groups,
                 outputs(),
                 operand_of(step, 2),
                 operand_of(step, 3),
                 operand_of(step, 4)};
  }
  const auto* matmul = primitive_of<prim::MatMul>(step);
  if (!matmul || matmul->transpose_a || matrix_count(facts.shape(weights)) != 1) return std::nullopt;
  const std::int64_t depth = facts.shape(x).back();
  const kernels::Image rows{{.batch = element_count(facts.shape(x)) / depth},
                            static_cast<std::size_t>(depth),
                            facts.storage(x).value_or(Storage::float32)};
  return Layer{rows, 1, outputs(), {}, operand_of(step, 2), operand_of(step, 3)};
}

kernels::Image before_pad(const Facts& facts, const Step& pad, kernels::Image image) {
  const Shape& shape = facts.shape(pad.inputs[0]);
  for (std::size_t axis = 1; axis + 1 < shape.size(); ++axis) {
    kernels::WindowAxis& along = image.window.axes[axis + image.window.axes.size() + 1 - shape.size()];
    along.input = shape[axis];
    along.pad_before += facts.constant(pad.inputs[1])->integer_at(axis);
  }
  return image;
}

bool can_run(const Facts& facts, const Step& step, const Layer& layer) {
  for (const Var x : {layer.bias, layer.zero_point, layer.weight_zero_point}) {
    if (x && !facts.constant(x)) return false;
  }
  const Var weights = step.inputs[1];
  if (!kernels::Band::serves(layer.image)) return false;
  if (is_real(facts.dtype(step.inputs[0]))) {
    return facts.dtype(weights) == DType::float32 && are_moderate(facts.constant(weights)->elements<float>());
  }
  const Interval shorts = Interval::of(DType::int16);
  return facts.never_overflows(step.outputs[0]) && facts.range(layer.zero_point).is_below(exact_floats) &&
         facts.range_less(step.inputs[0], layer.zero_point).lies_in(shorts) &&
         facts.range_less(weights, layer.weight_zero_point).lies_in(shorts);
}

Head layer_head(const Facts& facts, const Step& step, Layer layer, const Finish& finish, Chain& chain) {
  const Tensor& stored = *facts.constant(step.inputs[1]);
  const auto* matmul = primitive_of<prim::MatMul>(step);
  Tensor weights = matmul ? right_matrix(*matmul, stored, 0) : stored;
  const auto groups = static_cast<std::size_t>(layer.groups);
  Head head;
  if (!is_real(stored.dtype())) {
    if (layer.zero_point)
      layer.image.zero_point = static_cast<std::int32_t>(facts.constant(layer.zero_point)->integer_at(0));
    weights = centered(weights, facts.constant(layer.weight_zero_point), DType::int16).tensor;
    const bool uses_floats = is_depthwise(weights, groups) && facts.range(step.outputs[0]).is_below(exact_floats);
    head.producer = integer_convolution(layer.image, weights, facts.constant(layer.bias), groups, uses_floats);
    if (uses_floats) head.result = chain.apply(Stage::to_integer, {head.result});
    return head;
  }
  Tensor bias = bias_for(facts.constant(layer.bias), layer.outputs, DType::float32);
  const std::size_t depth = weights.size() / layer.outputs;
  for (std::size_t output = 0; output < layer.outputs; ++output) {
    const double scale = finish.scales[output];
    bias.set_real(output, bias.real_at(output) * scale + finish.offsets[output]);
    if (scale == 1) continue;
    for (float& weight : weights.elements<float>().subspan(output * depth, depth)) weight *= static_cast<float>(scale);
  }
  const kernels::Filter<float> filter{weights.elements<float>(), bias.elements<float>(), groups};
  head.producer = suits_winograd(layer.image, filter) ? winograd_convolution(layer.image, filter, finish.bounds)
                                                      : convolution(layer.image, filter, finish.bounds);
  return head;
}

Head product_head(const Facts& facts, const Step& step, const prim::MatMul& matmul) {
  const Shape& left = facts.shape(step.inputs[0]);
  const Shape& result = facts.shape(step.outputs[0]);
  const auto depth = static_cast<std::size_t>(left.back());
  const auto columns = static_cast<std::size_t>(result.back());
  const kernels::MatrixView right{nullptr, depth, columns, matmul.transpose_b ? 1 : columns,
                                  matmul.transpose_b ? depth : 1};
  return {batched_product(static_cast<std::size_t>(result.rbegin()[1]), right,
                          matrix_pairs(left, facts.shape(step.inputs[1]), result)),
          {step.inputs[0], step.inputs[1]}};
}

bool can_pool(const Facts& facts, const Step& step, const prim::Pool& pool) {
  const Var x = step.inputs[0];
  constexpr std::int64_t most_taps = 1 << 12;
  if (known_element_count(pool.kernel).value_or(most_taps) >= most_taps) return false;
  if (!kernels::Band::serves(image_of(facts, x, pool.window, pool.kernel))) return false;
  const std::int64_t pixels = element_count(spatial_axes(facts.shape(step.outputs[0])));
  if (pool.op == prim::PoolOp::average && pixels > most_table_rows) return false;
  if (is_real(facts.dtype(x))) return pool.op != prim::PoolOp::max || pool.nan == prim::NanMode::propagate;
  return is_integer(facts.dtype(x)) && facts.range(step.outputs[0]).is_below(exact_floats) &&
         (pool.op == prim::PoolOp::max || facts.never_overflows(step.outputs[0]));
}

Head pool_head(const Facts& facts, const Step& step, const prim::Pool& pool, Chain& chain) {
  const Var x = step.inputs[0];
  const DType dtype = facts.dtype(x);
  const kernels::Image image = image_of(facts, x, pool.window, pool.kernel);
  const float lowest = is_real(dtype) ? kernels::Bounds<float>().low : static_cast<float>(lowest_of(dtype));
  Head head{pool.op == prim::PoolOp::max ? pooled_maxima(image, lowest) : pooled_sums(image), {x}};
  if (!is_real(dtype)) head.result = chain.apply(Stage::to_integer, {head.result});
  if (pool.op != prim::PoolOp::average) return head;
  const Tensor counts = divisors(pool.divisor, window_geometry(pool.window, spatial_axes(facts.shape(x)), pool.kernel));
  head.result = chain.apply(Stage::divide, {head.result, chain.constant(counts, facts.shape(step.outputs[0]))});
  return head;
}

// Only axes that are neighbours, but for those of size 1, make one axis.
std::optional<kernels::Reduction> reduction_of(const Facts& facts, const Step& step, const prim::Reduce& reduce) {
  const Var x = step.inputs[0];
  const Shape& shape = facts.shape(x);
  const bool is_float = facts.dtype(x) == DType::float32;
  const std::size_t element = element_size(facts.dtype(x));
  if (reduce.axes.empty() || (element != 1 && element != kernels::lane_bytes)) return std::nullopt;
  const auto first = static_cast<std::size_t>(reduce.axes.front());
  const auto end = static_cast<std::size_t>(reduce.axes.back()) + 1;
  kernels::Reduction reduction{kernels::Total::sum, facts.storage(x).value_or(Storage::float32),
                               size_of_axes(shape, 0, first), size_of_axes(shape, first, end),
                               size_of_axes(shape, end, shape.size())};
  if (reduction.outer * reduction.inner != facts.size(step.outputs[0])) return std::nullopt;
  if (reduce.op == prim::ReduceOp::mean && is_float) {
    reduction.total = kernels::Total::mean;
  } else if (reduce.op == prim::ReduceOp::max && reduce.nan == prim::NanMode::propagate) {
    reduction.total = kernels::Total::maximum;
  } else if (reduce.op != prim::ReduceOp::sum || !(is_float || facts.never_overflows(step.outputs[0]))) {
    return std::nullopt;
  }
  return reduction;
}

}  // namespace

bool can_produce(const Facts& facts, const Step& step) {
  if (!facts.has_plain_shapes(step) || step.inputs.empty()) return false;
  const Var x = step.inputs[0];
  if (!facts.storage(x) || !facts.storage(step.outputs[0]) || facts.dtype(x) == DType::boolean) return false;
  if (const std::optional<Layer> layer = layer_of(facts, step)) return can_run(facts, step, *layer);
  if (const auto* matmul = primitive_of<prim::MatMul>(step)) {
    // Packing pads the columns to a whole panel.
    constexpr std::int64_t most_packed_elements = 1 << 26;
    const std::int64_t columns = facts.shape(step.outputs[0]).back() + std::int64_t{kernels::panel_columns};
    if (facts.shape(x).back() * columns > most_packed_elements) return false;
    if (matrix_count(facts.shape(step.outputs[0])) > most_table_rows) return false;
    return !matmul->transpose_a && facts.dtype(x) == DType::float32 && facts.dtype(step.inputs[1]) == DType::float32;
  }
  if (const auto* pool = primitive_of<prim::Pool>(step)) return can_pool(facts, step, *pool);
  if (const auto* reduce = primitive_of<prim::Reduce>(step)) return reduction_of(facts, step, *reduce).has_value();
  const auto* softmax = primitive_of<prim::Softmax>(step);
  return softmax && !softmax->is_log && AroundAxis(facts.shape(x), static_cast<std::size_t>(softmax->axis)).inner == 1;
}

Finish neutral_finish(const Facts& facts, const Step& step) {
  const std::optional<Layer> layer = layer_of(facts, step);
  if (!layer || !is_real(facts.dtype(step.inputs[0]))) return {};
  return {std::vector<double>(layer->outputs, 1), std::vector<double>(layer->outputs)};
}

bool can_take_pad(const Facts& facts, const Step& step, const Step& pad) {
  const auto* padding = primitive_of<prim::Pad>(pad);
  if (!padding || padding->mode != prim::PadMode::constant || !primitive_of<prim::Conv>(step) ||
      !facts.has_plain_shapes(pad)) {
    return false;
  }
  for (const std::size_t side : {1U, 2U}) {
    if (!facts.constant(pad.inputs[side])) return false;
    const prim::Integers sizes = facts.constant(pad.inputs[side])->to_integers();
    if (sizes.front() != 0 || sizes.back() != 0 || std::ranges::min(sizes) < 0) return false;
  }
  const auto number_in = [&](Var x) {
    return !x ? 0 : facts.constant(x) ? facts.constant(x)->real_at(0) : std::nan("");
  };
  const Layer layer = layer_of(facts, step).value();
  return number_in(operand_of(pad, 3)) == number_in(layer.zero_point) &&
         kernels::Band::serves(before_pad(facts, pad, layer.image));
}

Head head_of(const Facts& facts, const Step& step, const Step* pad, const Finish& finish, Chain& chain) {
  const Var x = step.inputs[0];
  if (std::optional<Layer> layer = layer_of(facts, step)) {
    if (pad) layer->image = before_pad(facts, *pad, layer->image);
    Head head = layer_head(facts, step, *layer, finish, chain);
    head.operands = {pad ? pad->inputs[0] : x};
    return head;
  }
  if (const auto* matmul = primitive_of<prim::MatMul>(step)) return product_head(facts, step, *matmul);
  if (const auto* pool = primitive_of<prim::Pool>(step)) return pool_head(facts, step, *pool, chain);
  if (const auto* reduce = primitive_of<prim::Reduce>(step)) {
    return {kernels::reduction(reduction_of(facts, step, *reduce).value()), {x}};
  }
  const AroundAxis rows(facts.shape(x),
                        static_cast<std::size_t>(std::get<prim::Softmax>(step.instruction->primitive).axis));
  return {kernels::softmax(rows.outer, rows.length), {x}};
}

}  // namespace tl::runtime
