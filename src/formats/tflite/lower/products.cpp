#include "formats/tflite/lower/products.h"

#include "formats/tflite/lower/operands.h"

namespace tl::tflite {
namespace {

using prim::ReduceOp;
using prim::Rounding;

// x is about steps * scale. The steps are whole float32 numbers, with any zero point taken off.
struct Steps {
  Var steps;
  Var scale;
};

Steps symmetric_steps(Builder& b, Var x, const prim::Integers& axes) {
  const Var largest = b.reduce(ReduceOp::max, b.unary(prim::UnaryOp::abs, x), axes, true);
  const Var range = b.select(b.equal(largest, 0), 1, largest);
  return {b.round(b.multiply(x, b.divide(127, range)), Rounding::half_away), b.divide(range, 127)};
}

Steps asymmetric_steps(Builder& b, Var x, const prim::Integers& axes) {
  const Var low = b.convert(b.minimum(b.reduce(ReduceOp::min, x, axes, true), 0), DType::float64);
  const Var high = b.convert(b.maximum(b.reduce(ReduceOp::max, x, axes, true), 0), DType::float64);
  const Var exact_scale = b.select(b.equal(low, high), 1, b.divide(b.subtract(high, low), 255));
  const Var zero =
      b.convert(b.round(b.subtract(-128, b.divide(low, exact_scale)), Rounding::half_away), DType::float32);
  const Var scale = b.convert(exact_scale, DType::float32);
  const Var stored = b.round(b.add(zero, b.multiply(x, b.divide(1, scale))), Rounding::half_away);
  return {b.subtract(b.clamp(stored, -128, 127), zero), scale};
}

// The kernels have no narrower weights than these.
Var widened_weights(Builder& b, Var weights) {
  return bits_of(b.dtype(weights)) < 8 ? b.convert(weights, DType::int8) : weights;
}

}  // namespace

Var dense_product(Builder& b, const Factors& factors) {
  const Var sums = b.emit(prim::MatMul{.transpose_b = true, .result = factors.result},
                          {factors.x, factors.weights, factors.x_zero_point, factors.weight_zero_point});
  return factors.bias ? b.add(sums, b.convert(factors.bias, b.dtype(sums))) : sums;
}

Var real_product(NodeLowering& n, Var x, std::size_t weights, Var bias, const HybridInput& hybrid,
                 const Product& product) {
  Builder& b = n.b;
  const Var stored = n.input(weights);
  if (!is_real(b.dtype(x))) fail_invalid("its input is ", name_of(b.dtype(x)), ", but has no scale");
  if (is_real(b.dtype(stored))) return product({x, b.convert(stored, b.dtype(x)), bias});

  const bool has_blocks = has_block_scales(n, weights);
  const auto [steps, scale] =
      (hybrid.has_zero_point || has_blocks ? asymmetric_steps : symmetric_steps)(b, x, hybrid.axes);
  Var sums;
  if (has_blocks) {
    sums = b.multiply(product({steps, real_input(n, weights)}), scale);
  } else {
    // The first converters marked signed weights as uint8.
    const Var whole = b.convert(b.convert(stored, DType::int8), DType::float32);
    sums = b.multiply(product({steps, whole}), b.multiply(scale, scales_of(n, n.input_value(weights), 0, 1)));
  }
  return bias ? b.add(sums, bias) : sums;
}

Var integer_product(NodeLowering& n, Var x, std::size_t x_index, std::size_t weights, Var bias,
                    const Product& product) {
  Builder& b = n.b;
  const Affine form = input_affine(n, x_index);
  if (!is_quantized(n, weights)) fail_unsupported(n.type(), " of quantised values and weights without plain scales");
  const bool is_narrow = n.text("quantized_bias_type", "") == "INT32";
  const bool is_wide = form.dtype == DType::int16 && !is_narrow && !(bias && b.dtype(bias) == DType::int32);
  return product({.x = x,
                  .weights = widened_weights(b, n.input(weights)),
                  .bias = bias,
                  .x_zero_point = zero_points_of(n, n.input_value(x_index), 0, 1),
                  .weight_zero_point = zero_points_of(n, n.input_value(weights), 0, 1),
                  .result = is_wide ? DType::int64 : DType::int32});
}

Var rescale_sums(Builder& b, Var sums, const std::vector<double>& factors) {
  std::vector<FixedPoint> points;
  points.reserve(factors.size());
  for (const double factor : factors) points.push_back(fixed_point(factor));
  if (b.dtype(sums) != DType::int64) return rescale(b, sums, points);
  for (FixedPoint& point : points) point = in_16_bits(point);
  return rescale(b, sums, points, prim::RescaleRounding::single);
}

}  // namespace tl::tflite
