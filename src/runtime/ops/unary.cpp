#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/simd.h"
#include "program/scalar_arithmetic.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using Op = prim::UnaryOp;

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double softplus(double x) { return (x > 0 ? x : 0) + std::log1p(std::exp(-std::abs(x))); }

double real_function(const prim::Unary& unary, double x) {
  switch (unary.op) {
    case Op::abs: return std::abs(x);
    case Op::negate: return -x;
    case Op::sign: return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x);
    case Op::relu: return x < 0 ? 0 : x;
    case Op::round: return rounded(x, unary.rounding);
    case Op::reciprocal: return 1 / x;
    case Op::sqrt: return std::sqrt(x);
    case Op::rsqrt: return 1 / std::sqrt(x);
    case Op::exp: return std::exp(x);
    case Op::expm1: return std::expm1(x);
    case Op::log: return std::log(x);
    case Op::log1p: return std::log1p(x);
    case Op::sin: return std::sin(x);
    case Op::cos: return std::cos(x);
    case Op::tan: return std::tan(x);
    case Op::asin: return std::asin(x);
    case Op::acos: return std::acos(x);
    case Op::atan: return std::atan(x);
    case Op::sinh: return std::sinh(x);
    case Op::cosh: return std::cosh(x);
    case Op::tanh: return std::tanh(x);
    case Op::asinh: return std::asinh(x);
    case Op::acosh: return std::acosh(x);
    case Op::atanh: return std::atanh(x);
    case Op::erf: return std::erf(x);
    case Op::sigmoid: return sigmoid(x);
    case Op::softplus: return softplus(x);
    case Op::softsign: return x / (1 + std::abs(x));
    case Op::mish: return x * std::tanh(softplus(x));
    case Op::gelu: return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2;
    case Op::gelu_tanh:
      // (1 + tanh(u)) / 2 is sigmoid(2u).
      return x * sigmoid(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * (x + 0.044715 * x * x * x));
    case Op::hard_swish: return x * kernels::clamped<double>(x + 3, 0, 6) / 6;
    case Op::hard_sigmoid: return kernels::clamped<double>(unary.alpha * x + unary.beta, 0, 1);
    case Op::swish: return x * sigmoid(unary.alpha * x);
    case Op::leaky_relu: return x < 0 ? unary.alpha * x : x;
    case Op::elu: return x < 0 ? unary.alpha * std::expm1(x) : x;
    default: fail_invalid("this operation does not take real numbers");
  }
}

Integer integer_function(Op op, const IntegerType& type, Integer x) {
  switch (op) {
    case Op::abs: return type.is_negative(x) ? type.subtract(0, x) : x;
    case Op::negate: return type.subtract(0, x);
    case Op::sign: return type.is_negative(x) ? -1 : Integer{x != 0};
    case Op::relu: return type.is_negative(x) ? 0 : x;
    case Op::round: return x;
    case Op::bitwise_not: return type.wrapped(~x);
    case Op::count_leading_zeros: return std::countl_zero(type.unsigned_bits(x)) - (64 - type.bits());
    default: fail_invalid("this operation does not take integers");
  }
}

bool is_test(Op op) {
  return op == Op::logical_not || op == Op::is_nan || op == Op::is_infinite || op == Op::is_finite;
}

bool passes(Op test, double x) {
  switch (test) {
    case Op::logical_not: return x == 0;
    case Op::is_nan: return std::isnan(x);
    case Op::is_infinite: return std::isinf(x);
    default: return std::isfinite(x);
  }
}

Tensor clamp_tuned(const Call& call, kernels::Bounds<float> bounds) {
  Tensor result = take(call.operands[0]);
  kernels::clamp_each(result.elements<float>(), bounds, result.elements<float>());
  return result;
}

}  // namespace

std::optional<kernels::Bounds<float>> clamp_bounds(const Primitive& primitive) {
  const auto* unary = std::get_if<prim::Unary>(&primitive);
  if (unary && unary->op == Op::relu) return kernels::Bounds<float>{.low = 0};
  const auto* clamp = std::get_if<prim::Clamp>(&primitive);
  if (!clamp || clamp->nan != prim::NanMode::propagate) return std::nullopt;
  return kernels::Bounds<float>{static_cast<float>(clamp->low), static_cast<float>(clamp->high)};
}

Tensor evaluate(const prim::Unary& unary, const Call& call) {
  if (const auto bounds = clamp_bounds(unary); bounds && call.is_tuned()) return clamp_tuned(call, *bounds);
  const Tensor& x = call[0];
  if (is_test(unary.op)) {
    return map_elements<double>(call.type(), [&](double value) { return Integer{passes(unary.op, value)}; }, x);
  }
  if (is_real(x.dtype())) {
    return map_elements<double>(call.type(), [&](double value) { return real_function(unary, value); }, x);
  }
  const IntegerType type(x.dtype(), unary.overflow);
  return map_elements<Integer>(call.type(), [&](Integer value) { return integer_function(unary.op, type, value); }, x);
}

Tensor evaluate(const prim::Clamp& clamp, const Call& call) {
  if (const auto bounds = clamp_bounds(clamp); bounds && call.is_tuned()) return clamp_tuned(call, *bounds);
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
