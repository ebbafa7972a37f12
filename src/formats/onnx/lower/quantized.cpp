// Quantising, and the operators that take quantised tensors with their scales and zero points.

#include "formats/onnx/lower/rules.h"
#include "program/composite/quantize.h"

namespace tl::onnx {
namespace {

using prim::UnaryOp;

constexpr prim::Rounding rounding = prim::Rounding::half_even;

bool is_single(const Builder& b, Var x) { return known_element_count(b.dims(x)) == 1; }

// A scale or a zero point for the whole tensor, for each position along an axis, or for each block along it.
Var spread_over(NodeLowering& n, Var x, Var parameter) {
  Builder& b = n.b;
  const std::int64_t axis = n.integer("axis", 1);
  const std::int64_t block = n.integer("block_size", 0);
  if (!parameter) return parameter;
  if (is_single(b, parameter)) return scalar_of(b, parameter);
  if (block > 0) return repeated_along(b, parameter, axis, size_of(b, x, axis), block);
  return along_axis(b, parameter, axis, b.rank(x));
}

void quantize_linear(NodeLowering& n) {
  Builder& b = n.b;
  Var x = n.input(0);
  Var scale = spread_over(n, x, n.input(1));
  const Var zero_point = spread_over(n, x, n.optional_input(2));
  const DType to = type_attribute(n, "output_dtype", zero_point ? b.dtype(zero_point) : DType::uint8);
  const DType precision = type_attribute(
      n, "precision", bits_of(b.dtype(scale)) >= 16 && is_real(b.dtype(scale)) ? b.dtype(scale) : DType::float32);
  const bool saturates = n.boolean("saturate", true);
  scale = b.convert(scale, precision);
  if (is_integer(to) && bits_of(precision) >= 32) return n.set_output(quantize(b, x, scale, zero_point, to, rounding));
  x = widened(b, b.divide(b.convert(x, precision), scale));
  if (is_integer(to)) return n.set_output(quantize(b, x, b.scalar_like(x, 1), zero_point, to, rounding));
  if (zero_point) x = b.add(x, b.convert(zero_point, b.dtype(x)));
  n.set_output(
      b.emit(prim::Convert{.to = to, .overflow = saturates ? prim::Overflow::saturate : prim::Overflow::wrap}, {x}));
}

void dequantize_linear(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Var result =
      dequantize(b, x, widened(b, spread_over(n, x, n.input(1))), spread_over(n, x, n.optional_input(2)));
  n.set_output(b.convert(result, type_attribute(n, "output_dtype", b.dtype(n.input(1)))));
}

// The range always holds zero.
void quantize_by_range(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Var flat = b.reshape(x, {-1});
  const Var low = b.minimum(b.reduce(prim::ReduceOp::min, flat, {0}, false), 0);
  const Var high = b.maximum(b.reduce(prim::ReduceOp::max, flat, {0}, false), 0);
  const Var scale = b.select(b.equal(low, high), 1, b.divide(b.subtract(high, low), 255));
  const Var zero_point = quantize(b, b.unary(UnaryOp::negate, low), scale, {}, DType::uint8, rounding);
  n.set_outputs({quantize(b, x, scale, zero_point, DType::uint8, rounding), scale, zero_point});
}

// A scale is an input of the node, and its zero point the next, which may be left out.
Var real_input(NodeLowering& n, std::size_t index) {
  return dequantize(n.b, n.input(index), n.input(index + 1), n.optional_input(index + 2));
}

void set_quantized(NodeLowering& n, Var result, std::size_t scale, DType to) {
  n.set_output(quantize(n.b, result, n.input(scale), n.optional_input(scale + 1), to, rounding));
}

// From int32 sums to the output, whose scale and zero point are inputs. The scales are joined first, in float32.
void set_requantized(NodeLowering& n, Var sums, Var sum_scale, std::size_t scale) {
  Builder& b = n.b;
  const Var factor = b.divide(sum_scale, scalar_of(b, widened(b, n.input(scale))));
  const Var steps = b.round(b.multiply(b.convert(sums, DType::float32), factor), rounding);
  const Var zero_point = scalar_of(b, n.input(scale + 1));
  n.set_output(b.convert(b.add(steps, b.convert(zero_point, DType::float32)), b.dtype(zero_point)));
}

void quantized_convolution(NodeLowering& n) {
  Builder& b = n.b;
  const Var sums = convolved(n, n.input(0), n.input(3), {n.optional_input(8), n.input(2), n.input(5)});
  const Var weight_scale =
      is_single(b, n.input(4)) ? scalar_of(b, n.input(4)) : along_axis(b, n.input(4), 1, b.rank(sums));
  set_requantized(n, sums, b.multiply(scalar_of(b, n.input(1)), weight_scale), 6);
}

// A vector that belongs to the left matrix has an entry for each row.
Var for_rows(Builder& b, Var parameter) {
  if (!parameter || is_single(b, parameter)) return parameter ? scalar_of(b, parameter) : parameter;
  return b.rank(parameter) == 1 ? unsqueeze(b, parameter, {1}) : parameter;
}

Var for_columns(Builder& b, Var parameter) {
  return parameter && is_single(b, parameter) ? scalar_of(b, parameter) : parameter;
}

struct IntegerMatrix {
  Var elements;
  Var zero_point;
};

Var integer_product(Builder& b, IntegerMatrix left, IntegerMatrix right, prim::MatMul product = {}) {
  left.zero_point = for_rows(b, left.zero_point);
  right.zero_point = for_columns(b, right.zero_point);
  // The primitive subtracts one zero point on the left, and one for each column on the right.
  const bool is_plain =
      (!left.zero_point || b.rank(left.zero_point) == 0) && (!right.zero_point || b.rank(right.zero_point) <= 1);
  if (!is_plain) {
    for (IntegerMatrix* side : {&left, &right}) {
      const Var wide = b.convert(side->elements, DType::int32);
      *side = {side->zero_point ? b.subtract(wide, b.convert(side->zero_point, DType::int32)) : wide};
    }
  }
  const bool is_row = b.rank(left.elements) == 1;
  const bool is_column = b.rank(right.elements) == 1;
  Var sums = b.emit(
      product, {is_row ? unsqueeze(b, left.elements, {0}) : left.elements,
                is_column ? unsqueeze(b, right.elements, {1}) : right.elements, left.zero_point, right.zero_point});
  if (is_row) sums = squeeze(b, sums, {-2});
  return is_column ? squeeze(b, sums, {-1}) : sums;
}

Var scale_of_product(NodeLowering& n) {
  return n.b.multiply(for_rows(n.b, widened(n.b, n.input(1))), for_columns(n.b, widened(n.b, n.input(4))));
}

void quantized_product(NodeLowering& n) {
  if (is_real(n.b.dtype(n.input(0)))) fail_unsupported("QLinearMatMul of float8 is not supported");
  set_requantized(n, integer_product(n.b, {n.input(0), n.input(2)}, {n.input(3), n.input(5)}), scale_of_product(n), 6);
}

// Without a scale for the output, the output is real.
void quantized_general_product(NodeLowering& n) {
  Builder& b = n.b;
  const prim::MatMul product{.transpose_a = n.boolean("transA"), .transpose_b = n.boolean("transB")};
  Var sums = integer_product(b, {n.input(0), n.input(2)}, {n.input(3), n.input(5)}, product);
  if (const Var addend = n.optional_input(6)) sums = b.add(sums, addend);
  const Var scale = b.multiply(scale_of_product(n), n.real("alpha"));
  if (n.optional_input(7)) return set_requantized(n, sums, scale, 7);
  n.set_output(b.multiply(b.convert(sums, DType::float32), scale));
}

template <prim::BinaryOp op>
void quantized_binary(NodeLowering& n) {
  set_quantized(n, n.b.binary(op, real_input(n, 0), real_input(n, 3)), 6, n.b.dtype(n.input(0)));
}

void quantized_concatenation(NodeLowering& n) {
  Vars parts;
  for (std::size_t index = 2; index < n.input_count(); index += 3) parts.push_back(real_input(n, index));
  set_quantized(n, n.b.concat(std::move(parts), n.integer("axis")), 0, n.b.dtype(n.input(1)));
}

template <Var (*compute)(NodeLowering&, Var)>
void quantized_unary(NodeLowering& n) {
  set_quantized(n, compute(n, real_input(n, 0)), 3, n.b.dtype(n.input(0)));
}

Var leaky_relu(NodeLowering& n, Var x) { return n.b.unary(UnaryOp::leaky_relu, x, n.real("alpha")); }

Var sigmoid(NodeLowering& n, Var x) { return n.b.unary(UnaryOp::sigmoid, x); }

Var softmax_of_reals(NodeLowering& n, Var x) {
  Builder& b = n.b;
  if (n.integer("opset") >= 13) return b.softmax(x, n.integer("axis"));
  return b.reshape(b.softmax(flatten_to_matrix(b, x, n.integer("axis")), 1), b.shape_of(x));
}

template <bool is_global>
Var average_pool(NodeLowering& n, Var x) {
  Builder& b = n.b;
  const bool is_channels_last = n.boolean("channels_last");
  if (!is_channels_last) x = b.to_channels_last(x);
  x = is_global ? b.reduce(prim::ReduceOp::mean, x, axes_between(1, b.rank(x) - 1), true)
                : b.emit(pool_of(n, prim::PoolOp::average), {x});
  return is_channels_last ? x : b.to_channels_first(x);
}

void integer_convolution(NodeLowering& n) {
  n.set_output(convolved(n, n.input(0), n.input(1), {{}, n.optional_input(2), n.optional_input(3)}));
}

void product_of_integers(NodeLowering& n) {
  n.set_output(integer_product(n.b, {n.input(0), n.optional_input(2)}, {n.input(1), n.optional_input(3)}));
}

constexpr auto quantized_operators = std::to_array<Rule>({
    {"ConvInteger", integer_convolution},
    {"DequantizeLinear", dequantize_linear},
    {"DynamicQuantizeLinear", quantize_by_range},
    {"MatMulInteger", product_of_integers},
    {"QGemm", quantized_general_product},
    {"QLinearAdd", quantized_binary<prim::BinaryOp::add>},
    {"QLinearAveragePool", quantized_unary<average_pool<false>>},
    {"QLinearConcat", quantized_concatenation},
    {"QLinearConv", quantized_convolution},
    {"QLinearGlobalAveragePool", quantized_unary<average_pool<true>>},
    {"QLinearLeakyRelu", quantized_unary<leaky_relu>},
    {"QLinearMatMul", quantized_product},
    {"QLinearMul", quantized_binary<prim::BinaryOp::multiply>},
    {"QLinearSigmoid", quantized_unary<sigmoid>},
    {"QLinearSoftmax", quantized_unary<softmax_of_reals>},
    {"QuantizeLinear", quantize_linear},
});

}  // namespace

Rules quantized_rules() { return quantized_operators; }

}  // namespace tl::onnx
