// Functions of fixed-point numbers, with the very roundings of gemmlowp, on which LiteRT's integer kernels rest.
#pragma once

#include "program/builder.h"

namespace tl::tflite {

// x / 2^count, with ties away from zero. The count is positive, unless it is the number 0.
Var rounding_shift(Builder& b, Var x, Term count);
Var shift_left(Builder& b, Term x, Term count);
Var shift_right(Builder& b, Var x, Term count);
Var leading_zeros(Builder& b, Var x);

// A factor that is computed at run time: multiplier / 2^shift.
struct Factor {
  Var multiplier;
  Var shift;
};

// Numbers of 16 or 32 bits, held in int32. With k whole bits they lie in -2^k..2^k; results have none unless stated.
class Fractions {
 public:
  Fractions(Builder& builder, int bits) : b_(builder), bits_(bits) {}

  // The whole bits of the operands add up.
  Var product(Var x, Term y) const;
  // x * 2^count, saturated or rounded.
  Var shifted(Var x, int count) const;
  // x is not positive.
  Var exp(Var x, int whole_bits) const;
  Var logistic(Var x, int whole_bits) const;
  Var tanh(Var x, int whole_bits) const;

  // These are for 32 bits only. x is positive, and for `log` at least 1.
  Factor reciprocal(Var x, int whole_bits) const;
  Factor inverse_root(Var integer) const;
  Var log(Var x, int whole_bits, int result_whole_bits) const;

 private:
  // From its form in 32 bits.
  std::int64_t constant(std::int64_t wide) const;
  std::int64_t power_of_two(int exponent, int whole_bits) const;
  std::int64_t one() const { return (std::int64_t{1} << (bits_ - 1)) - 1; }
  Var exp_of_small(Var x) const;
  // 2 / (1 + x) with two whole bits, for x in 0..1.
  Var two_over_one_plus(Var x) const;

  Builder& b_;
  int bits_;
};

}  // namespace tl::tflite
