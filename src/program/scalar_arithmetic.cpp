#include "program/scalar_arithmetic.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tl {
namespace {

using prim::BinaryOp;
using prim::UnaryOp;

template <class T>
std::optional<T> compared(BinaryOp op, T a, T b) {
  switch (op) {
    case BinaryOp::maximum: return std::max(a, b);
    case BinaryOp::minimum: return std::min(a, b);
    case BinaryOp::equal: return a == b;
    case BinaryOp::not_equal: return a != b;
    case BinaryOp::less: return a < b;
    case BinaryOp::less_equal: return a <= b;
    case BinaryOp::greater: return a > b;
    case BinaryOp::greater_equal: return a >= b;
    case BinaryOp::logical_and: return a != 0 && b != 0;
    case BinaryOp::logical_or: return a != 0 || b != 0;
    case BinaryOp::logical_xor: return (a != 0) != (b != 0);
    default: return std::nullopt;
  }
}

std::optional<std::int64_t> divided(BinaryOp op, std::int64_t a, std::int64_t b) {
  if (b == 0 || (b == -1 && a == std::numeric_limits<std::int64_t>::min())) return std::nullopt;
  const bool floors = op == BinaryOp::floor_divide || op == BinaryOp::floor_remainder;
  const bool steps_down = floors && a % b != 0 && (a < 0) != (b < 0);
  if (op == BinaryOp::divide || op == BinaryOp::floor_divide) return a / b - (steps_down ? 1 : 0);
  return a % b + (steps_down ? b : 0);
}

}  // namespace

double rounded(double value, prim::Rounding rounding) {
  const double below = std::floor(value);
  switch (rounding) {
    case prim::Rounding::half_even: return std::nearbyint(value);
    case prim::Rounding::half_away: return std::round(value);
    case prim::Rounding::half_up: return value - below >= 0.5 ? below + 1 : below;
    case prim::Rounding::half_down: return value - below > 0.5 ? below + 1 : below;
    case prim::Rounding::toward_zero: return std::trunc(value);
    case prim::Rounding::floor: return below;
    case prim::Rounding::ceil: return std::ceil(value);
  }
  return value;
}

std::optional<double> apply_to_real(const prim::Unary& unary, double x) {
  switch (unary.op) {
    case UnaryOp::abs: return std::abs(x);
    case UnaryOp::negate: return -x;
    case UnaryOp::relu: return x < 0 ? 0 : x;
    case UnaryOp::round: return rounded(x, unary.rounding);
    case UnaryOp::reciprocal: return 1 / x;
    case UnaryOp::sqrt: return std::sqrt(x);
    default: return std::nullopt;
  }
}

std::optional<std::int64_t> apply_to_integer(const prim::Unary& unary, std::int64_t x) {
  switch (unary.op) {
    case UnaryOp::abs: return x < 0 ? apply_to_integers(BinaryOp::subtract, 0, x) : x;
    case UnaryOp::negate: return apply_to_integers(BinaryOp::subtract, 0, x);
    case UnaryOp::sign: return std::clamp<std::int64_t>(x, -1, 1);
    case UnaryOp::relu: return std::max<std::int64_t>(x, 0);
    case UnaryOp::round: return x;
    case UnaryOp::logical_not: return x == 0;
    default: return std::nullopt;
  }
}

std::optional<double> apply_to_reals(BinaryOp op, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::nullopt;
  switch (op) {
    case BinaryOp::add: return a + b;
    case BinaryOp::subtract: return a - b;
    case BinaryOp::multiply: return a * b;
    case BinaryOp::divide: return a / b;
    case BinaryOp::power: return std::pow(a, b);
    default: return compared(op, a, b);
  }
}

std::optional<std::int64_t> apply_to_integers(BinaryOp op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  bool overflows = false;
  switch (op) {
    case BinaryOp::add: overflows = __builtin_add_overflow(a, b, &result); break;
    case BinaryOp::subtract: overflows = __builtin_sub_overflow(a, b, &result); break;
    case BinaryOp::multiply: overflows = __builtin_mul_overflow(a, b, &result); break;
    case BinaryOp::divide:
    case BinaryOp::floor_divide:
    case BinaryOp::remainder:
    case BinaryOp::floor_remainder: return divided(op, a, b);
    default: return compared(op, a, b);
  }
  return overflows ? std::nullopt : std::optional(result);
}

}  // namespace tl
