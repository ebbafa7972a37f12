// Elementwise operators with several inputs.
#include <algorithm>
#include <array>
#include <cmath>
#include "formats/tflite/lower/fractions.h"
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::tflite {
namespace {

using prim::BinaryOp;

template <BinaryOp op>
void plain(NodeLowering& n) {
  n.set_output(activate(n, n.b.binary(op, plain_input(n, 0), plain_input(n, 1))));
}

// The converter gives the operands and the result one scale.
template <BinaryOp op>
void of_stored(NodeLowering& n) {
  n.set_output(n.b.binary(op, n.input(0), n.input(1)));
}

// An input at a scale that both share, with `bits` more bits for the fraction that this leaves.
Var aligned_input(NodeLowering& n, std::size_t index, int bits, double common_scale) {
  Builder& b = n.b;
  const Affine form = input_affine(n, index);
  const auto align = [&](Var x) {
    return rescale(b, b.multiply(centered(b, x, form), 1 << bits), form.scale / common_scale);
  };
  return bits_of(form.dtype) <= 8 ? through_table(b, n.input(index), align) : align(n.input(index));
}

double common_scale_of(const NodeLowering& n) {
  return 2.0 * std::max(input_affine(n, 0).scale, input_affine(n, 1).scale);
}

// How far each input moves right, where all three scales are powers of two.
std::optional<std::array<int, 2>> plain_shifts_of(const NodeLowering& n) {
  const std::array logarithms{std::log2(input_affine(n, 0).scale), std::log2(input_affine(n, 1).scale),
                              std::log2(output_affine(n).scale)};
  if (!std::ranges::all_of(logarithms, [](double x) { return std::abs(x - std::round(x)) < 1e-3; }))
    return std::nullopt;
  const auto shift = [&](std::size_t i) { return static_cast<int>(std::lround(logarithms[2] - logarithms[i])); };
  if (shift(0) < 0 || shift(1) < 0) return std::nullopt;
  return std::array{shift(0), shift(1)};
}

template <BinaryOp op>
void sum(NodeLowering& n) {
  Builder& b = n.b;
  const bool may_shift = n.boolean("pot_scale_int16");
  if (!is_quantized(n, 0)) return plain<op>(n);
  const Affine result = output_affine(n);
  const bool is_wide = result.dtype == DType::int16;
  Var steps;
  if (const auto shifts = is_wide && may_shift ? plain_shifts_of(n) : std::nullopt) {
    steps = b.binary(op, rounding_shift(b, centered_input(n, 0), (*shifts)[0]),
                     rounding_shift(b, centered_input(n, 1), (*shifts)[1]));
  } else {
    const int bits = is_wide ? 15 : 20;
    const double common = common_scale_of(n);
    const Var first = aligned_input(n, 0, bits, common);
    steps =
        rescale(b, b.binary(op, first, aligned_input(n, 1, bits, common)), std::ldexp(common / result.scale, -bits));
  }
  n.set_output(stored_form(b, steps, result, activation_bounds(n)));
}

void multiply(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain<BinaryOp::multiply>(n);
  Builder& b = n.b;
  const Affine result = output_affine(n);
  const double factor = input_affine(n, 0).scale * input_affine(n, 1).scale / result.scale;
  const Var first = centered_input(n, 0);
  n.set_output(
      stored_form(b, rescale(b, b.multiply(first, centered_input(n, 1)), factor), result, activation_bounds(n)));
}

// The dividend is moved to the top of its word, and multiplied by the divisor's reciprocal.
void divide(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain<BinaryOp::divide>(n);
  Builder& b = n.b;
  const Fractions fractions(b, 32);
  const Affine result = output_affine(n);
  const FixedPoint factor = fixed_point(input_affine(n, 0).scale / (input_affine(n, 1).scale * result.scale));
  const Var divisor = centered_input(n, 1);
  b.require(b.binary(BinaryOp::not_equal, divisor, 0), "a quantised value is divided by zero");
  const Var dividend = b.multiply(centered_input(n, 0), b.unary(prim::UnaryOp::sign, divisor));
  const Factor inverse = fractions.reciprocal(b.unary(prim::UnaryOp::abs, divisor), 31);
  const Var headroom =
      b.subtract(leading_zeros(b, b.binary(BinaryOp::bitwise_xor, dividend, shift_right(b, dividend, 31))), 1);
  const Var quotient = fractions.product(shift_left(b, dividend, headroom), inverse.multiplier);
  const Var shift = b.clamp(b.add(b.add(headroom, inverse.shift), factor.shift - 62), 1, 62);
  const Var steps = rounding_shift(b, fractions.product(quotient, factor.multiplier), shift);
  n.set_output(stored_form(b, steps, result, activation_bounds(n)));
}

void squared_difference(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain<BinaryOp::squared_difference>(n);
  constexpr int bits = 7;
  Builder& b = n.b;
  const Affine result = output_affine(n);
  if (bits_of(result.dtype) != 8) fail_unsupported(n.type(), " in ", name_of(result.dtype), " is not supported");
  const double common = common_scale_of(n);
  const Var first = aligned_input(n, 0, bits, common);
  const Var square = b.binary(BinaryOp::squared_difference, first, aligned_input(n, 1, bits, common));
  n.set_output(stored_form(b, rescale(b, square, std::ldexp(common * common / result.scale, -2 * bits)), result));
}

void prelu(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain<BinaryOp::prelu>(n);
  Builder& b = n.b;
  const Affine result = output_affine(n);
  const double scale = input_affine(n, 0).scale;
  const Var x = centered_input(n, 0);
  const Var below = rescale(b, b.multiply(x, centered_input(n, 1)), scale * input_affine(n, 1).scale / result.scale);
  const Var above = rescale(b, x, scale / result.scale);
  n.set_output(stored_form(b, b.select(b.less(x, 0), below, above), result));
}

// Quantised values are compared in steps of 1/256.
template <BinaryOp op>
void compare(NodeLowering& n) {
  const bool has_scales = is_quantized(n, 0) && is_quantized(n, 1);
  const auto operand = [&](std::size_t index) { return has_scales ? aligned_input(n, index, 8, 1) : n.input(index); };
  const Var first = operand(0);
  n.set_output(n.b.binary(op, first, operand(1)));
}

void add_all(NodeLowering& n) {
  Var total = plain_input(n, 0);
  for (std::size_t index = 1; index < n.input_count(); ++index) total = n.b.add(total, n.input(index));
  n.set_output(total);
}

void right_shift(NodeLowering& n) {
  const Var count = n.b.clamp(n.input(1), 0, bits_of(n.b.dtype(n.input(0))) - 1);
  n.set_output(shift_right(n.b, n.input(0), count));
}

void select_entries(NodeLowering& n) {
  Builder& b = n.b;
  const Var condition = n.input(0);
  const bool picks_rows = b.rank(condition) == 1 && b.rank(n.input(1)) > 1;
  n.set_output(
      b.select(picks_rows ? along_axis(b, condition, 0, b.rank(n.input(1))) : condition, n.input(1), n.input(2)));
}

constexpr auto binary_operators = std::to_array<Rule>({
    {"ADD", sum<BinaryOp::add>},
    {"ADD_N", add_all},
    {"ATAN2", plain<BinaryOp::atan2>},
    {"BITWISE_XOR", plain<BinaryOp::bitwise_xor>},
    {"DIV", divide},
    {"EQUAL", compare<BinaryOp::equal>},
    {"FLOOR_DIV", of_stored<BinaryOp::floor_divide>},
    {"FLOOR_MOD", of_stored<BinaryOp::floor_remainder>},
    {"GREATER", compare<BinaryOp::greater>},
    {"GREATER_EQUAL", compare<BinaryOp::greater_equal>},
    {"LESS", compare<BinaryOp::less>},
    {"LESS_EQUAL", compare<BinaryOp::less_equal>},
    {"LOGICAL_AND", plain<BinaryOp::logical_and>},
    {"LOGICAL_OR", plain<BinaryOp::logical_or>},
    {"MAXIMUM", of_stored<BinaryOp::maximum>},
    {"MINIMUM", of_stored<BinaryOp::minimum>},
    {"MUL", multiply},
    {"NOT_EQUAL", compare<BinaryOp::not_equal>},
    {"POW", plain<BinaryOp::power>},
    {"PRELU", prelu},
    {"RIGHT_SHIFT", right_shift},
    {"SELECT", select_entries},
    {"SELECT_V2", [](NodeLowering& n) { n.set_output(n.b.select(n.input(0), n.input(1), n.input(2))); }},
    {"SQUARED_DIFFERENCE", squared_difference},
    {"STABLEHLO_ADD", plain<BinaryOp::add>},
    {"STABLEHLO_MAXIMUM", plain<BinaryOp::maximum>},
    {"STABLEHLO_MINIMUM", plain<BinaryOp::minimum>},
    {"STABLEHLO_MULTIPLY", plain<BinaryOp::multiply>},
    {"SUB", sum<BinaryOp::subtract>},
});

}  // namespace

Rules binary_rules() { return binary_operators; }

}  // namespace tl::tflite
