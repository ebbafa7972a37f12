// Activation functions. Their quantised forms are look-ups in a table.
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include "formats/tflite/lower/fractions.h"
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/tables.h"

namespace tl::tflite {
namespace {

using prim::UnaryOp;

// `function` takes and gives steps from the zero point.
void set_steps(NodeLowering& n, const std::function<Var(Var)>& function, std::optional<Bounds> bounds = {}) {
  Builder& b = n.b;
  const Affine from = input_affine(n, 0);
  const Affine to = output_affine(n);
  n.set_output(
      through_table(b, n.input(0), [&](Var x) { return stored_form(b, function(centered(b, x, from)), to, bounds); }));
}

void clamp(NodeLowering& n, Bounds bounds) {
  if (!is_quantized(n, 0)) return n.set_output(n.b.clamp(n.input(0), bounds.low, bounds.high));
  set_steps(n, [&](Var x) { return rescale(n.b, x, input_affine(n, 0).scale / output_affine(n).scale); }, bounds);
}

void relu(NodeLowering& n) {
  if (is_quantized(n, 0)) return clamp(n, {0, std::numeric_limits<double>::infinity()});
  n.set_output(n.b.unary(UnaryOp::relu, n.input(0)));
}

void leaky_relu(NodeLowering& n) {
  Builder& b = n.b;
  const auto alpha = n.real("alpha");
  if (!is_quantized(n, 0)) return n.set_output(b.unary(UnaryOp::leaky_relu, n.input(0), alpha));
  const double from = input_affine(n, 0).scale;
  const double to = output_affine(n).scale;
  set_steps(n, [&](Var x) {
    const Var below = b.multiply(rescale(b, x, std::abs(from * alpha / to)), alpha < 0 ? -1 : 1);
    return b.select(b.less(x, 0), below, rescale(b, x, from / to));
  });
}

// In 16 bits: x, times a ramp that rises from 0 at -3 to 1 at 3.
Var integer_hard_swish(Builder& b, Var steps, double from, double to) {
  const Fractions fractions(b, 16);
  const double fine_scale = from / 128;
  const FixedPoint to_result = in_16_bits(fixed_point(fine_scale / to));
  const FixedPoint to_ramp = in_16_bits(fixed_point(fine_scale / (3.0 / 32768)));
  if (to_result.shift < 15 || to_ramp.shift < -15) fail_invalid("its scales are too far apart");
  const Var fine = b.multiply(steps, 128);
  // Only the last doubling may decide whether the ramp saturates.
  const auto exponent = static_cast<int>(15 - to_ramp.shift);
  const Var slope = fractions.product(fractions.shifted(fine, std::max(exponent - 1, 0)), to_ramp.multiplier);
  const Var ramp = shift_right(b, b.add(fractions.shifted(slope, std::min(exponent, 1)), 1 << 15), 1);
  const Var swish = b.divide(b.multiply(ramp, fractions.product(fine, to_result.multiplier)), 1 << 15);
  return rounding_shift(b, swish, to_result.shift - 15);
}

void hard_swish(NodeLowering& n) {
  if (!is_quantized(n, 0)) return n.set_output(n.b.unary(UnaryOp::hard_swish, n.input(0)));
  const Affine from = input_affine(n, 0);
  if (bits_of(from.dtype) != 8) fail_unsupported(n.type(), " in ", name_of(from.dtype), " is not supported");
  set_steps(n, [&](Var x) { return integer_hard_swish(n.b, x, from.scale, output_affine(n).scale); });
}

// The logistic function of i / 24 in 16 bits, moved by half the error that interpolation makes.
Var logistic_table(Builder& b) {
  const auto exact = [](double i) { return 65536 / (1 + std::exp(-i / 24)); };
  prim::Integers table;
  for (int i = 0; i < 255; ++i)
    table.push_back(std::llround(exact(i) + ((exact(i + 0.5) - ((exact(i) + exact(i + 1)) / 2)) / 2)));
  table.push_back(65535);
  return as_int32(b, b.list(table));
}

// int16 at the scale 1 / (3 * 4096).
Var in_table_steps(Builder& b, Var x, double scale, int most_exact_shift) {
  const double exponent = std::log2(scale) + 12;
  const long whole = std::lround(exponent);
  if (std::abs(exponent - static_cast<double>(whole)) < 1e-3 && whole >= 0 && whole <= most_exact_shift)
    return b.multiply(x, 3 << whole);
  double multiplier = scale * 4096.0 * 3;
  int shift = 0;
  for (; multiplier <= 32767.0 / 2 && shift <= 30; ++shift) multiplier *= 2;
  const Var product = b.multiply(x, std::floor(multiplier));
  return shift == 0 ? product : shift_right(b, b.add(product, 1 << (shift - 1)), shift);
}

// The logistic function of |x| / (24 * 2^bits), with 16 + bits bits, or `beyond` past the table's end.
Var logistic_of_magnitude(Builder& b, Var x, int bits, std::int64_t beyond) {
  const Var table = logistic_table(b);
  const Var magnitude = b.unary(UnaryOp::abs, x);
  const Var step = shift_right(b, magnitude, bits);
  const Var place = b.clamp(step, 0, 254);
  const Var base = b.gather(table, place, 0);
  const Var rise = b.subtract(b.gather(table, b.add(place, 1), 0), base);
  const Var part = b.multiply(rise, b.binary(prim::BinaryOp::bitwise_and, magnitude, (1 << bits) - 1));
  return b.select(b.less(step, 255), b.add(shift_left(b, base, bits), part), beyond);
}

void logistic(NodeLowering& n) {
  Builder& b = n.b;
  if (!is_quantized(n, 0)) return n.set_output(b.unary(UnaryOp::sigmoid, n.input(0)));
  const Affine from = input_affine(n, 0);
  if (from.dtype != DType::int16) return n.set_output(tabulated(n, [](float x) { return 1 / (1 + std::exp(-x)); }));
  set_steps(n, [&](Var steps) {
    const Var x = in_table_steps(b, steps, from.scale, 0);
    const Var upper = logistic_of_magnitude(b, x, 9, 0x7FFF << 10);
    return shift_right(b, b.add(b.select(b.less(x, 0), b.subtract((1 << 25) - 1, upper), upper), 1 << 9), 10);
  });
}

// tanh(x) = 2 logistic(2x) - 1
void hyperbolic_tangent(NodeLowering& n) {
  Builder& b = n.b;
  if (!is_quantized(n, 0)) return n.set_output(b.unary(UnaryOp::tanh, n.input(0)));
  const Affine from = input_affine(n, 0);
  if (from.dtype != DType::int16) return n.set_output(tabulated(n, [](float x) { return std::tanh(x); }));
  set_steps(n, [&](Var steps) {
    const Var x = in_table_steps(b, steps, from.scale, 1);
    const Var upper = b.subtract(logistic_of_magnitude(b, x, 8, 0xFFFF << 8), 1 << 23);
    return shift_right(b, b.add(b.select(b.less(x, 0), b.subtract(-1, upper), upper), 1 << 7), 8);
  });
}

void elu(NodeLowering& n) {
  n.set_output(is_quantized(n, 0) ? tabulated(n, [](float x) { return x < 0 ? std::expm1(x) : x; })
                                  : n.b.unary(UnaryOp::elu, n.input(0)));
}

float exact_gelu(float x) { return 0.5F * x * std::erfc(x * -(std::numbers::sqrt2_v<float> / 2)); }

float approximate_gelu(float x) {
  constexpr auto gain = static_cast<float>(std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  return 0.5F * x * (1 + std::tanh(gain * (x + (0.044715F * x * x * x))));
}

void gelu(NodeLowering& n) {
  const bool is_approximate = n.boolean("approximate");
  n.set_output(is_quantized(n, 0) ? tabulated(n, is_approximate ? approximate_gelu : exact_gelu)
                                  : n.b.unary(is_approximate ? UnaryOp::gelu_tanh : UnaryOp::gelu, n.input(0)));
}

constexpr auto activations_operators = std::to_array<Rule>({
    {"ELU", elu},
    {"GELU", gelu},
    {"HARD_SWISH", hard_swish},
    {"LEAKY_RELU", leaky_relu},
    {"LOGISTIC", logistic},
    {"RELU", relu},
    {"RELU6", [](NodeLowering& n) { clamp(n, {0, 6}); }},
    {"RELU_0_TO_1", [](NodeLowering& n) { clamp(n, {0, 1}); }},
    {"RELU_N1_TO_1", [](NodeLowering& n) { clamp(n, {-1, 1}); }},
    {"TANH", hyperbolic_tangent},
});

}  // namespace

Rules activation_rules() { return activations_operators; }

}  // namespace tl::tflite
