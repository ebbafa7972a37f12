#include "program/composite/fixed_point.h"

#include <cmath>

namespace tl {

FixedPoint fixed_point(double factor) {
  constexpr int bits = 31;
  if (!std::isfinite(factor) || factor < 0) fail_invalid("its scales give the factor ", factor);
  int exponent = 0;
  std::int64_t multiplier = std::llround(std::ldexp(std::frexp(factor, &exponent), bits));
  if (multiplier == std::int64_t{1} << bits) {
    multiplier /= 2;
    ++exponent;
  }
  if (exponent < -bits) return {0, bits};
  return {multiplier, bits - exponent};
}

Var rescale(Builder& b, Var x, Term multiplier, Term shift) {
  const auto operand = [&](Term term) { return term.variable ? term.variable : b.scalar(DType::int32, term.number); };
  return b.emit(prim::Rescale{.rounding = prim::RescaleRounding::high_multiply},
                {x, operand(multiplier), operand(shift)});
}

Var rescale(Builder& b, Var x, double factor) {
  const auto [multiplier, shift] = fixed_point(factor);
  return rescale(b, x, multiplier, shift);
}

Var rescale(Builder& b, Var x, std::span<const FixedPoint> factors, prim::RescaleRounding rounding) {
  const auto list = [&](std::int64_t FixedPoint::* part) {
    prim::Integers numbers;
    for (const FixedPoint& factor : factors) numbers.push_back(factor.*part);
    return b.constant(
        Tensor::of_integers(DType::int32, numbers.size() == 1 ? Shape{} : Shape{std::ssize(numbers)}, numbers));
  };
  return b.emit(prim::Rescale{.rounding = rounding}, {x, list(&FixedPoint::multiplier), list(&FixedPoint::shift)});
}

}  // namespace tl
