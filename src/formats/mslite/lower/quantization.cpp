#include "formats/mslite/lower/quantization.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "program/composite/arrange.h"
#include "program/composite/fixed_point.h"
#include "program/composite/quantize.h"

namespace tl::mslite {
namespace {

using prim::ReduceOp;
using prim::Rounding;

constexpr double int8_low = -128;
constexpr double int8_high = 127;

template <class T>
std::vector<T> copy_of(std::span<const T> items) {
  return {items.begin(), items.end()};
}

Var zero_points_of(NodeLowering& n, ValueId value) {
  const auto zero_points = copy_of(n.model[n.model[value].quantization.zero_points]);
  return n.b.constant(Tensor::of_integers(DType::int32, {std::ssize(zero_points)}, zero_points));
}

Var reals_of(NodeLowering& n, Range<double> numbers) {
  return n.b.constant(Tensor::of_reals(DType::float32, {numbers.count}, copy_of(n.model[numbers])));
}

// Shapes a list of the value's parameters so that it broadcasts against x.
Var spread(NodeLowering& n, ValueId value, Var x, Var list) {
  const Quantization& quantization = n.model[value].quantization;
  if (quantization.scales.count == 1) return n.b.reshape(list, prim::Integers{});
  return along_axis(n.b, list, quantization.axis, n.b.rank(x));
}

bool is_int8(const Value& value) { return value.dtype == DType::int8 && is_quantized(value); }
bool has_one_scale(const Value& value) { return is_int8(value) && value.quantization.scales.count == 1; }

bool runs_in_integers(NodeLowering& n, std::int64_t channel_axis) {
  const Value& weights = n.model[n.input_value(1)];
  if (!has_one_scale(n.model[n.input_value(0)]) || !has_one_scale(n.model[n.output_value()]) || !is_int8(weights)) {
    return false;
  }
  const Quantization& quantization = weights.quantization;
  const bool scales_fit = quantization.scales.count == 1 || quantization.axis == n.b.axis(n.input(1), channel_axis);
  const bool bias_fits = n.input_count() < 3 || n.b.dtype(n.input(2)) == DType::int32;
  const std::string activation = n.text("activation_type");
  const bool clamps = activation == "NO_ACTIVATION" || activation == "RELU" || activation == "RELU6";
  return scales_fit && bias_fits && clamps && quantization.offsets.empty();
}

// The inputs after the first are scales, zero points, and corrections of the mean and of the variance.
Var dequantize_by_inputs(Operation& op) {
  Builder& b = op.b;
  const Var x = op.n.input(0);
  if (!is_integer(b.dtype(x))) fail_unsupported("QuantDTypeCast of real numbers with its scales as inputs");
  const auto along = [&](Var list) {
    if (element_count(b.static_shape(list)) == 1) return b.reshape(list, prim::Integers{});
    return along_axis(b, list, op.n.integer("axis"), b.rank(x));
  };
  const Var reals = dequantize(b, x, along(op.input(1)), along(op.n.input(2)));
  return op.input_count() > 3 ? b.add(b.multiply(reals, along(op.input(4))), along(op.input(3))) : reals;
}

Vars lower_quant_dtype_cast(Operation& op) {
  NodeLowering& n = op.n;
  n.ignore({"src_t", "dst_t", "axis"});
  if (op.input_count() > 1) return {dequantize_by_inputs(op)};
  const DType from = op.b.dtype(n.input(0));
  const Value& result = n.model[n.output_value()];
  // Between the two byte types only the sign moves, whatever the scales say.
  if (std::minmax(from, result.dtype) == std::minmax(DType::int8, DType::uint8)) {
    return {op.b.convert(op.b.add(as_int32(op.b, n.input(0)), from == DType::int8 ? 128 : -128), result.dtype)};
  }
  if (!is_real(op.b.dtype(op.input(0))) || !(is_real(result.dtype) || is_quantized(result))) {
    fail_invalid("its integer tensor has no quantisation parameters");
  }
  return {op.input(0)};
}

Vars lower_dynamic_quant(Operation& op) {
  constexpr double range_of_a_constant = 0.01;
  Builder& b = op.b;
  const Var x = op.input(0);
  op.n.ignore({"transpose"});
  if (op.n.integer("dst_type") != 32) op.n.refuse_value("dst_type", concat(op.n.integer("dst_type")));
  prim::Integers kept = op.n.integers("prefer_axes");
  const std::int64_t channel_axis = op.n.integer("prefer_axis");
  if (op.n.boolean("activation_channel") && kept.empty()) kept.push_back(channel_axis);
  prim::Integers axes = axes_between(0, b.rank(x));
  for (const std::int64_t axis : kept) std::erase(axes, b.axis(x, axis));

  const Var low = b.reduce(ReduceOp::min, x, axes, true);
  const Var high = b.reduce(ReduceOp::max, x, axes, true);
  const bool is_symmetric = op.n.boolean("symmetric");
  const Var span = is_symmetric ? b.maximum(b.multiply(low, -1), high) : b.subtract(high, low);
  const Var scale = b.divide(b.select(b.less(0, span), span, range_of_a_constant), is_symmetric ? 127 : 255);
  Var zero_point;
  if (!is_symmetric) zero_point = as_int32(b, b.round(b.subtract(int8_low, b.divide(low, scale)), Rounding::half_away));
  const Var stored = quantize(b, x, scale, zero_point, DType::int8, Rounding::half_away);
  op.remember_reals_of_output(dequantize(b, stored, scale, zero_point));
  return {stored};
}

// As TensorFlow's: the range moves so that zero is one of its steps.
Vars lower_fake_quant(Operation& op) {
  Builder& b = op.b;
  const std::int64_t bits = op.n.integer("num_bits");
  if (bits < 2 || bits > 16) op.n.refuse_value("num_bits", concat(bits));
  const double first = op.n.boolean("narrow_range") ? 1 : 0;
  const double last = std::ldexp(1.0, static_cast<int>(bits)) - 1;
  const Var scale = b.divide(b.subtract(op.input(2), op.input(1)), last - first);
  const Var zero = b.round(b.clamp(b.subtract(first, b.divide(op.input(1), scale)), first, last), Rounding::half_away);
  const Var steps = b.round(b.add(b.divide(op.input(0), scale), zero), Rounding::half_up);
  return {b.multiply(b.subtract(b.clamp(steps, first, last), zero), scale)};
}

constexpr auto quantization_operators = std::to_array<Rule>({
    {"DynamicQuant", lower_dynamic_quant},
    {"FakeQuantWithMinMaxVars", lower_fake_quant},
    {"FakeQuantWithMinMaxVarsPerChannel", lower_fake_quant},
    {"QuantDTypeCast", lower_quant_dtype_cast},
});

}  // namespace

Rules quantization_rules() { return quantization_operators; }

Var real_form(NodeLowering& n, ValueId value, Var stored) {
  const Quantization& quantization = n.model[value].quantization;
  const Var reals = dequantize(n.b, stored, spread(n, value, stored, reals_of(n, quantization.scales)),
                               spread(n, value, stored, zero_points_of(n, value)));
  if (quantization.offsets.empty()) return reals;
  return n.b.add(reals, spread(n, value, stored, reals_of(n, quantization.offsets)));
}

Var stored_form(NodeLowering& n, ValueId value, Var reals) {
  const Var scales = spread(n, value, reals, reals_of(n, n.model[value].quantization.scales));
  return quantize(n.b, n.b.convert(reals, DType::float32), scales, spread(n, value, reals, zero_points_of(n, value)),
                  n.model[value].dtype, Rounding::half_away);
}

LayerOperands::LayerOperands(Operation& op, std::int64_t channel_axis) : op_(op) {
  NodeLowering& n = op.n;
  if (runs_in_integers(n, channel_axis)) {
    x = n.input(0);
    weights = n.input(1);
    bias = n.optional_input(2);
    x_zero_point = zero_points_of(n, n.input_value(0));
    weight_zero_point = zero_points_of(n, n.input_value(1));
    return;
  }
  x = op.input(0);
  weights = op.input(1);
  bias = op.optional_input(2);
  for (const Var operand : {weights, bias}) {
    if (operand && is_real(op.b.dtype(operand)) != is_real(op.b.dtype(x))) {
      fail_invalid("an integer operand has no quantisation parameters");
    }
  }
}

Var LayerOperands::result_of(Var sums) const {
  if (!x_zero_point) return sums;
  NodeLowering& n = op_.n;
  Builder& b = op_.b;
  // The runtime keeps scales as float32.
  const auto narrow = [](double scale) { return static_cast<float>(scale); };
  const Quantization& result = n.model[n.output_value()].quantization;
  const float x_scale = narrow(n.model[n.model[n.input_value(0)].quantization.scales][0]);
  const float result_scale = narrow(n.model[result.scales][0]);
  std::vector<FixedPoint> factors;
  for (const double weight_scale : n.model[n.model[n.input_value(1)].quantization.scales]) {
    factors.push_back(fixed_point(double{x_scale * narrow(weight_scale)} / result_scale));
  }
  const Var steps = rescale(b, sums, factors);

  const auto zero_point = static_cast<double>(n.model[result.zero_points][0]);
  const std::string activation = n.text("activation_type");
  const double low = activation == "NO_ACTIVATION" ? int8_low : std::max(int8_low, zero_point);
  const double high =
      activation == "RELU6" ? std::min(int8_high, zero_point + std::round(6 / result_scale)) : int8_high;
  op_.skip_activation();
  return b.convert(b.add(b.clamp(steps, low - zero_point, high - zero_point), zero_point), DType::int8);
}

}  // namespace tl::mslite
