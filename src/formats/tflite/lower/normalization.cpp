// Operators that scale each vector along the last axis by a sum over it.
#include <array>
#include <cmath>
#include <limits>
#include "formats/tflite/lower/fractions.h"
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/tables.h"
#include "program/composite/layers.h"

namespace tl::tflite {
namespace {

using prim::ReduceOp;

// The whole bits of a distance from the row's maximum, and of a sum of exponentials.
constexpr int distance_bits = 5;
constexpr int sum_bits = 12;

Var row_sums(Builder& b, Var x) { return b.reduce(ReduceOp::sum, x, {-1}, true); }

Var below_row_maximum(Builder& b, Var stored) {
  const Var x = as_int32(b, stored);
  return b.subtract(b.reduce(ReduceOp::max, x, {-1}, true), x);
}

// What the 8-bit softmax and its logarithm share. There are only 256 distances, so their functions are tables.
struct Exponentials {
  FixedPoint factor;  // From a distance to its fixed-point form.
  double reach;       // The largest distance whose fixed-point form fits; the others count as infinite.
  Var distances;
  Var values;
  Var sums;
};

Exponentials exponentials_of(NodeLowering& n, double beta) {
  Builder& b = n.b;
  const FixedPoint factor =
      fixed_point(std::min(std::ldexp(beta * input_affine(n, 0).scale, 31 - distance_bits), 2147483647.0));
  const double reach =
      std::min(std::floor(std::ldexp((1 << distance_bits) - 1, static_cast<int>(factor.shift) - distance_bits)), 255.0);
  const Var all = as_int32(b, b.iota(b.index(256)));
  const Var exponents = rescale(b, b.subtract(0, all), factor.multiplier, factor.shift);
  const Var table = b.select(b.less_equal(all, reach), Fractions(b, 32).exp(exponents, distance_bits), 0);
  // The clamp changes nothing, but tells the plan that no index can miss the table.
  const Var distances = b.clamp(below_row_maximum(b, n.input(0)), 0, 255);
  return {factor, reach, distances, b.gather(table, distances, 0),
          row_sums(b, b.gather(rounding_shift(b, table, sum_bits), distances, 0))};
}

// The result's steps divide 0..1 evenly, whatever the file says.
Var softmax_of_bytes(NodeLowering& n, double beta) {
  Builder& b = n.b;
  const Fractions fractions(b, 32);
  const DType dtype = output_affine(n).dtype;
  const Exponentials exponentials = exponentials_of(n, beta);
  const Factor inverse = fractions.reciprocal(exponentials.sums, sum_bits);
  const Var shares = fractions.product(exponentials.values, inverse.multiplier);
  const Var steps = rounding_shift(b, shares, b.subtract(inverse.shift, bits_of(dtype)));
  return stored_form(b, steps, {.dtype = dtype, .zero_point = lowest_of(dtype)});
}

// One table has exp over -10..0, and another 1 / (1 + x) over 0..1.
Var softmax_of_words(NodeLowering& n, double beta) {
  constexpr double range = 65535;
  Builder& b = n.b;
  const auto as_word = [&](Var x) { return b.clamp(x, -32768, 32767); };
  const auto exp_table =
      interpolation_table<double>(10 / range, 32767, 2 / range, [](double x) { return std::exp(x); });
  const auto inverse_table =
      interpolation_table<double>(1 / range, -32768, 2 / range, [](double x) { return 1 / (1 + x); });
  const double factor = input_affine(n, 0).scale * beta / (10 / range);
  const Var exponents = rescale(b, b.subtract(0, below_row_maximum(b, n.input(0))), factor);
  const Var values = interpolate(b, exp_table, as_word(b.add(exponents, 32767)));
  const Var sums = row_sums(b, values);
  const Var zeros = leading_zeros(b, sums);
  const Var normal = rounding_shift(b, shift_left(b, sums, b.subtract(zeros, 1)), 14);
  const Var inverse = interpolate(b, inverse_table, as_word(b.subtract(normal, 3 << 15)));
  return b.convert(b.clamp(b.emit(prim::Rescale{}, {values, inverse, b.subtract(31, zeros)}), 0, 32767), DType::int16);
}

void softmax(NodeLowering& n) {
  const double beta = n.real("beta");
  const Var x = n.input(0);
  if (!is_quantized(n, 0)) return n.set_output(n.b.softmax(beta == 1 ? x : n.b.multiply(x, beta), -1));
  n.set_output(n.b.dtype(x) == DType::int16 ? softmax_of_words(n, beta) : softmax_of_bytes(n, beta));
}

// The result's steps are sixteenths, down from 0 at the top of its type.
void log_softmax(NodeLowering& n) {
  Builder& b = n.b;
  if (!is_quantized(n, 0)) return n.set_output(b.softmax(n.input(0), -1, true));
  const DType dtype = b.dtype(n.input(0));
  if (bits_of(dtype) != 8) fail_unsupported(n.type(), " in ", name_of(dtype), " is not supported");
  const auto [factor, reach, distances, values, sums] = exponentials_of(n, 1);
  const Var logarithms = Fractions(b, 32).log(sums, sum_bits, distance_bits);
  const Var differences = b.subtract(0, distances);
  const Var exact = b.subtract(rescale(b, differences, factor.multiplier, factor.shift), logarithms);
  // From here down, the subtraction would leave its word.
  const Var cutoff = rescale(b, b.add(logarithms, std::numeric_limits<std::int32_t>::min()),
                             std::ldexp(1.0, static_cast<int>(factor.shift)) / static_cast<double>(factor.multiplier));
  const Var steps = b.select(b.less(b.maximum(cutoff, -reach - 1), differences),
                             rounding_shift(b, exact, 31 - distance_bits - 4), -255);
  n.set_output(stored_form(b, steps, {.dtype = dtype, .zero_point = highest_of(dtype)}));
}

// A quantised result has steps of 1/128, around the middle of its type.
void l2_normalization(NodeLowering& n) {
  Builder& b = n.b;
  n.choice<bool>("fused_activation_function", {{"NONE", true}});
  if (!is_quantized(n, 0)) return n.set_output(l2_normalize(b, n.input(0), {-1}, 1e-12, EpsilonMode::floor));
  const DType dtype = b.dtype(n.input(0));
  if (bits_of(dtype) != 8) fail_unsupported(n.type(), " in ", name_of(dtype), " is not supported");
  const Var x = centered_input(n, 0);
  const auto [multiplier, shift] = Fractions(b, 32).inverse_root(row_sums(b, b.multiply(x, x)));
  const Var steps = dtype == DType::int8 ? rescale(b, x, multiplier, b.subtract(shift, 7))
                                         : rescale(b, b.multiply(x, 128), multiplier, shift);
  n.set_output(stored_form(b, steps, {.dtype = dtype, .zero_point = lowest_of(dtype) + 128}));
}

void local_response_normalization(NodeLowering& n) {
  const std::int64_t radius = n.integer("radius");
  n.set_output(local_response_normalize(n.b, plain_input(n, 0),
                                        {{-1}, radius, radius, n.real("bias"), n.real("alpha"), n.real("beta")}));
}

constexpr auto normalization_operators = std::to_array<Rule>({
    {"L2_NORMALIZATION", l2_normalization},
    {"LOCAL_RESPONSE_NORMALIZATION", local_response_normalization},
    {"LOG_SOFTMAX", log_softmax},
    {"SOFTMAX", softmax},
});

}  // namespace

Rules normalization_rules() { return normalization_operators; }

}  // namespace tl::tflite
