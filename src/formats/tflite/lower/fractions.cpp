#include "formats/tflite/lower/fractions.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tl::tflite {
namespace {

using prim::BinaryOp;

// A real constant in 32 bits.
std::int64_t wide(double real, int whole_bits = 0) { return std::llround(std::ldexp(real, 31 - whole_bits)); }

Var operand(Builder& b, Term term) { return term.variable ? term.variable : b.scalar(DType::int32, term.number); }

Var negated(Builder& b, Var x) { return b.unary(prim::UnaryOp::negate, x); }

}  // namespace

Var rounding_shift(Builder& b, Var x, Term count) {
  if (!count.variable && count.number == 0) return x;
  // Rescale takes ties up, so a negative number starts one lower.
  return b.emit(prim::Rescale{},
                {b.add(x, shift_right(b, x, bits_of(b.dtype(x)) - 1)), operand(b, 1), operand(b, count)});
}

Var shift_left(Builder& b, Term x, Term count) { return b.binary(BinaryOp::shift_left, x, count); }

Var shift_right(Builder& b, Var x, Term count) { return b.binary(BinaryOp::shift_right, x, count); }

Var leading_zeros(Builder& b, Var x) { return b.unary(prim::UnaryOp::count_leading_zeros, x); }

std::int64_t Fractions::constant(std::int64_t wide) const {
  return std::llround(std::ldexp(static_cast<double>(wide), bits_ - 32));
}

std::int64_t Fractions::power_of_two(int exponent, int whole_bits) const {
  return std::int64_t{1} << (bits_ - 1 - whole_bits + exponent);
}

Var Fractions::product(Var x, Term y) const {
  const Var result = b_.emit(prim::Rescale{}, {x, operand(b_, y), operand(b_, bits_ - 1)});
  return bits_ == 32 ? result : b_.minimum(result, one());
}

Var Fractions::shifted(Var x, int count) const {
  if (count <= 0) return rounding_shift(b_, x, -count);
  const Var raised = b_.emit(prim::Binary{BinaryOp::multiply, prim::Overflow::saturate},
                             {x, operand(b_, std::int64_t{1} << std::min(count, 30))});
  return bits_ == 32 ? raised : b_.clamp(raised, static_cast<double>(-one() - 1), static_cast<double>(one()));
}

// Four terms of Taylor's series around -1/8, for x in -1/4..0.
Var Fractions::exp_of_small(Var x) const {
  const std::int64_t at_center = constant(wide(std::exp(-0.125)));
  const Var d = b_.add(x, power_of_two(-3, 0));
  const Var square = product(d, d);
  const Var higher = b_.add(shifted(product(square, square), -2), product(square, d));
  const Var tail = shifted(b_.add(product(higher, constant(wide(1.0 / 3))), square), -1);
  return b_.minimum(b_.add(product(b_.add(d, tail), at_center), at_center), one());
}

// Each bit from the quarter up contributes its own factor.
Var Fractions::exp(Var x, int whole_bits) const {
  constexpr int highest_bit = 4;
  const std::int64_t quarter = power_of_two(-2, whole_bits);
  const Var small = b_.subtract(b_.binary(BinaryOp::bitwise_and, x, quarter - 1), quarter);
  const Var quarters = b_.subtract(small, x);
  Var result = exp_of_small(shifted(small, whole_bits));
  for (int bit = -2; bit < whole_bits && bit <= highest_bit; ++bit) {
    const Var is_clear = b_.equal(b_.binary(BinaryOp::bitwise_and, quarters, power_of_two(bit, whole_bits)), 0);
    result = b_.select(is_clear, result, product(result, constant(wide(std::exp(-std::ldexp(1.0, bit))))));
  }
  if (whole_bits > highest_bit + 1)
    result = b_.select(b_.less(x, -power_of_two(highest_bit + 1, whole_bits)), 0, result);
  return b_.select(b_.equal(x, 0), one(), result);
}

// Three steps of Newton's method, from the best straight line.
Var Fractions::two_over_one_plus(Var x) const {
  const Var half_sum = b_.add(shift_right(b_, x, 1), power_of_two(-1, 0));
  Var estimate = b_.add(product(half_sum, constant(wide(-32.0 / 17, 2))), constant(wide(48.0 / 17, 2)));
  for (int step = 0; step < 3; ++step) {
    const Var error = b_.subtract(power_of_two(0, 2), product(half_sum, estimate));
    estimate = b_.add(estimate, shifted(product(estimate, error), 2));
  }
  return estimate;
}

Var Fractions::logistic(Var x, int whole_bits) const {
  const Var upper = shifted(two_over_one_plus(exp(negated(b_, b_.unary(prim::UnaryOp::abs, x)), whole_bits)), 1);
  return b_.select(b_.equal(x, 0), power_of_two(-1, 0), b_.select(b_.less(0, x), upper, b_.subtract(one(), upper)));
}

// With one more whole bit, the same bits stand for twice the number.
Var Fractions::tanh(Var x, int whole_bits) const {
  const Var decay = exp(negated(b_, b_.unary(prim::UnaryOp::abs, x)), whole_bits + 1);
  return b_.multiply(b_.unary(prim::UnaryOp::sign, x),
                     shifted(b_.subtract(two_over_one_plus(decay), power_of_two(0, 2)), 2));
}

Factor Fractions::reciprocal(Var x, int whole_bits) const {
  const Var zeros = leading_zeros(b_, x);
  const Var above_one = b_.binary(BinaryOp::bitwise_and, shift_left(b_, x, zeros), one());
  return {shifted(two_over_one_plus(above_one), 1), b_.subtract(31 + whole_bits, zeros)};
}

// The integer is moved into 2^27..2^29 by pairs of bits. Five steps of Newton's method follow, with three whole bits.
Factor Fractions::inverse_root(Var integer) const {
  const Var pairs = b_.subtract(shift_right(b_, b_.subtract(leading_zeros(b_, integer), 1), 1), 1);
  const Var normal =
      b_.select(b_.less(pairs, 0), shift_right(b_, integer, 2), shift_left(b_, integer, b_.multiply(pairs, 2)));
  const Var half = shifted(shift_right(b_, normal, 1), -1);
  Var estimate = operand(b_, wide(1, 3));
  for (int step = 0; step < 5; ++step) {
    const Var cube = shifted(product(product(estimate, estimate), estimate), 6);
    estimate = shifted(b_.subtract(product(estimate, wide(1.5, 3)), product(half, cube)), 3);
  }
  const Var shift = b_.subtract(11, pairs);
  const Var multiplier = shift_left(b_, product(estimate, wide(std::sqrt(0.5))), b_.maximum(negated(b_, shift), 0));
  const Var is_tiny = b_.less_equal(integer, 1);
  return {b_.select(is_tiny, one(), multiplier), b_.select(is_tiny, 31, b_.add(b_.maximum(shift, 0), 31))};
}

// x = 2^power * r, with r near the fourth root of 1/2. A rational function gives the logarithm of the rest.
Var Fractions::log(Var x, int whole_bits, int result_whole_bits) const {
  const int sum_bits = result_whole_bits + 1;
  const double root = std::sqrt(std::sqrt(2.0));
  const std::int64_t root_half = wide(std::sqrt(0.5));
  const std::int64_t center = wide(1 / root);
  const auto power_for = [&](Var zeros, double offset) {
    return b_.add(shifted(b_.subtract(whole_bits, zeros), 31 - sum_bits), wide(offset, sum_bits));
  };
  const Var zeros = leading_zeros(b_, x);
  const Var spare = b_.subtract(leading_zeros(b_, product(x, root_half)), 1);
  const Var first = shifted(product(shift_left(b_, x, b_.subtract(zeros, 1)), root_half), 1);
  const Var second = b_.select(b_.less(spare, zeros), shift_left(b_, x, spare), one());
  const Var r = b_.minimum(first, second);
  const Var power = b_.maximum(power_for(zeros, 0.25), power_for(spare, -0.25));

  const Var mean = b_.add(shift_right(b_, b_.add(b_.subtract(r, center), 1), 1), center);
  const Var q = b_.multiply(b_.subtract(r, center), 2);
  const Var square = product(q, q);
  const Var numerator = b_.add(product(q, r), product(product(q, square), wide(11.0 / 240 * root)));
  const Var inner = b_.add(b_.add(q, wide((2 / root) - root)), product(square, wide(root / 20)));
  const Var inverse = shifted(two_over_one_plus(b_.add(product(mean, inner), product(q, wide(root / 4)))), 1);
  return shifted(b_.add(product(power, wide(std::log(2.0))), product(shifted(numerator, -sum_bits), inverse)), 1);
}

}  // namespace tl::tflite
