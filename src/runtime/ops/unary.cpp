#include "runtime/ops/unary.h"

#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/simd.h"
#include "program/scalar_arithmetic.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using prim::UnaryOp;

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return (x > 0 ? x : 0) + std::log1p(std::exp(-std::abs(x))); }

bool is_test(UnaryOp op) {
  return op == UnaryOp::logical_not || op == UnaryOp::is_nan || op == UnaryOp::is_infinite || op == UnaryOp::is_finite;
}

bool passes(UnaryOp test, double x) {
  switch (test) {
    case UnaryOp::logical_not: return x == 0;
    case UnaryOp::is_nan: return std::isnan(x);
    case UnaryOp::is_infinite: return std::isinf(x);
    default: return std::isfinite(x);
  }
}

}  // namespace

double real_result(const prim::Unary& unary, double x) {
  switch (unary.op) {
    case UnaryOp::abs: return std::abs(x);
    case UnaryOp::negate: return -x;
    case UnaryOp::sign: return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x);
    case UnaryOp::relu: return x < 0 ? 0 : x;
    case UnaryOp::round: return rounded(x, unary.rounding);
    case UnaryOp::reciprocal: return 1 / x;
    case UnaryOp::sqrt: return std::sqrt(x);
    case UnaryOp::rsqrt: return 1 / std::sqrt(x);
    case UnaryOp::exp: return std::exp(x);
    case UnaryOp::expm1: return std::expm1(x);
    case UnaryOp::log: return std::log(x);
    case UnaryOp::log1p: return std::log1p(x);
    case UnaryOp::sin: return std::sin(x);
    case UnaryOp::cos: return std::cos(x);
    case UnaryOp::tan: return std::tan(x);
    case UnaryOp::asin: return std::asin(x);
    case UnaryOp::acos: return std::acos(x);
    case UnaryOp::atan: return std::atan(x);
    case UnaryOp::sinh: return std::sinh(x);
    case UnaryOp::cosh: return std::cosh(x);
    case UnaryOp::tanh: return std::tanh(x);
    case UnaryOp::asinh: return std::asinh(x);
    case UnaryOp::acosh: return std::acosh(x);
    case UnaryOp::atanh: return std::atanh(x);
    case UnaryOp::erf: return std::erf(x);
    case UnaryOp::sigmoid: return sigmoid(x);
    case UnaryOp::softplus: return softplus(x);
    case UnaryOp::softsign: return x / (1 + std::abs(x));
    case UnaryOp::mish: return x * std::tanh(softplus(x));
    case UnaryOp::gelu: return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2;
    case UnaryOp::gelu_tanh:
      // (1 + tanh(u)) / 2 is sigmoid(2u).
      return x * sigmoid(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * (x + 0.044715 * x * x * x));
    case UnaryOp::hard_swish: return x * kernels::clamped<double>(x + 3, 0, 6) / 6;
    case UnaryOp::hard_sigmoid: return kernels::clamped<double>(unary.alpha * x + unary.beta, 0, 1);
    case UnaryOp::swish: return x * sigmoid(unary.alpha * x);
    case UnaryOp::leaky_relu: return x < 0 ? unary.alpha * x : x;
    case UnaryOp::elu: return x < 0 ? unary.alpha * std::expm1(x) : x;
    default: fail_invalid("this operation does not take real numbers");
  }
}

Integer integer_result(UnaryOp op, const IntegerType& type, Integer x) {
  switch (op) {
    case UnaryOp::abs: return type.is_negative(x) ? type.subtract(0, x) : x;
    case UnaryOp::negate: return type.subtract(0, x);
    case UnaryOp::sign: return type.is_negative(x) ? -1 : Integer{x != 0};
    case UnaryOp::relu: return type.is_negative(x) ? 0 : x;
    case UnaryOp::round: return x;
    case UnaryOp::bitwise_not: return type.wrapped(~x);
    case UnaryOp::count_leading_zeros: return std::countl_zero(type.unsigned_bits(x)) - (64 - type.bits());
    default: fail_invalid("this operation does not take integers");
  }
}

Tensor evaluate(const prim::Unary& unary, const Call& call) {
  const Tensor& x = call[0];
  if (is_test(unary.op)) {
    return map_elements<double>(call.type(), [&](double value) { return Integer{passes(unary.op, value)}; }, x);
  }
  if (is_real(x.dtype())) {
    return map_elements<double>(call.type(), [&](double value) { return real_result(unary, value); }, x);
  }
  const IntegerType type(x.dtype(), unary.overflow);
  return map_elements<Integer>(call.type(), [&](Integer value) { return integer_result(unary.op, type, value); }, x);
}

Tensor evaluate(const prim::Clamp& clamp, const Call& call) {
  const Tensor& x = call[0];
  if (is_real(x.dtype())) {
    const bool drops_nan = clamp.nan == prim::NanMode::ignore;
    return map_elements<double>(
        call.type(),
        [&](double value) {
          return drops_nan && std::isnan(value) ? clamp.low : kernels::clamped<double>(value, clamp.low, clamp.high);
        },
        x);
  }
  const IntegerType type(x.dtype());
  const Integer low = type.from_real(std::ceil(clamp.low));
  const Integer high = type.from_real(std::floor(clamp.high));
  return map_elements<Integer>(
      call.type(),
      [=](Integer value) {
        value = type.less(value, low) ? low : value;
        return type.less(high, value) ? high : value;
      },
      x);
}

}  // namespace tl::runtime
