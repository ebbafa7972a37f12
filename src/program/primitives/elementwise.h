#pragma once

#include "core/dtype.h"
#include "program/primitives/common.h"

namespace tl::prim {

enum class UnaryOp : std::uint8_t {
  // Integers and reals.
  abs,
  negate,
  sign,   // NaN stays NaN.
  relu,   // NaN stays NaN.
  round,  // By `rounding`; an integer stays as it is.
  // Integers; the first also booleans.
  bitwise_not,
  count_leading_zeros,  // In the bits of the type.
  // Any type, to boolean.
  logical_not,
  is_nan,
  is_infinite,
  is_finite,
  // Reals.
  reciprocal,
  sqrt,
  rsqrt,
  exp,
  expm1,
  log,
  log1p,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  erf,
  sigmoid,
  softplus,      // log(1 + exp(x)), without overflow
  softsign,      // x / (1 + |x|)
  mish,          // x * tanh(softplus(x))
  gelu,          // x * (1 + erf(x / sqrt 2)) / 2
  gelu_tanh,     // x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 x^3))) / 2
  hard_swish,    // x * clamp(x + 3, 0, 6) / 6
  hard_sigmoid,  // clamp(alpha * x + beta, 0, 1)
  swish,         // x * sigmoid(alpha * x)
  leaky_relu,    // x < 0 ? alpha * x : x
  elu,           // x < 0 ? alpha * (exp(x) - 1) : x
};

// (x) -> y
struct Unary {
  UnaryOp op = UnaryOp::abs;
  double alpha = 1;
  double beta = 0;
  Rounding rounding = Rounding::half_even;
  Overflow overflow = Overflow::wrap;  // Of abs and negate.
};

enum class BinaryOp : std::uint8_t {
  // Integers and reals. An integer division or remainder by zero is unpredictable.
  add,
  subtract,
  multiply,
  divide,           // Integers: towards zero.
  floor_divide,     //
  remainder,        // With the sign of a, as in C.
  floor_remainder,  // With the sign of b, as in Python.
  power,            // Integers: a negative exponent gives the real result, cut towards zero.
  maximum,
  minimum,
  squared_difference,
  prelu,  // a < 0 ? a * b : a
  // Reals.
  atan2,
  // Integers; the first three also booleans. A shift past the width shifts all bits out, a negative one gives 0.
  bitwise_and,
  bitwise_or,
  bitwise_xor,
  shift_left,           // Bits that leave the type are lost.
  shift_right,          // Arithmetic for a signed type.
  shift_right_logical,  // Zeros enter at the top of the type.
  // Any type, to boolean. The logical ones take what is not zero as true.
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,
  logical_xor,
};

// (a, b) -> y. Both have one type, and are broadcast.
struct Binary {
  BinaryOp op = BinaryOp::add;
  Overflow overflow = Overflow::wrap;  // Of add, subtract, multiply and divide.
  NanMode nan = NanMode::propagate;    // Of maximum and minimum.
};

// (x) -> min(max(x, low), high). Bounds may be infinite; for an integer type, low is rounded up and high down.
// With NanMode::ignore, NaN becomes `low`.
struct Clamp {
  double low = 0;
  double high = 0;
  NanMode nan = NanMode::propagate;
};

// (condition, if_true, if_false) -> y. The condition is boolean; all three are broadcast.
struct Select {};

// (x) -> y
// - Real to integer: by `rounding`, always saturated; NaN becomes 0.
// - Integer to integer: by `overflow`. So int8 to uint8 with `wrap` reads the same bits as unsigned.
// - To a real: nearest, ties to even. Out of range as encode_narrow_float has it or, with Overflow::saturate, the
//   largest finite value.
// - To boolean: whether it is not zero.
struct Convert {
  DType to = DType::float32;
  Rounding rounding = Rounding::toward_zero;
  Overflow overflow = Overflow::wrap;
};

}  // namespace tl::prim
