#include "runtime/ops/quantize.h"

#include <cmath>
#include <limits>

#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

constexpr Integer one = 1;

Integer rounding_doubling_high_multiply(Integer a, Integer b) {
  const Integer product = wrapping_multiply(a, b);
  const Integer nudge = product >= 0 ? one << 30 : 1 - (one << 30);
  return std::min<Integer>(wrapping_add(product, nudge) / (one << 31), std::numeric_limits<std::int32_t>::max());
}

// Ties go away from zero.
Integer rounding_shift_right(Integer value, Integer shift) {
  const Integer mask = (one << shift) - 1;
  const Integer threshold = (mask >> 1) + Integer{value < 0};
  return (value >> shift) + Integer{(value & mask) > threshold};
}

// In the operands' own precision, because that decides on which side of a tie an element falls.
template <class Real>
Real fake_quantized(Real steps, Real x, Real in_low, Real in_high, Real out_low, Real out_high) {
  if (x <= std::min(in_low, in_high)) return out_low;
  if (x > std::max(in_low, in_high)) return out_high;
  return std::nearbyint((x - in_low) / (in_high - in_low) * steps) / steps * (out_high - out_low) + out_low;
}

}  // namespace

Integer rescaled(prim::RescaleRounding rounding, const IntegerType& int32, Integer x, Integer multiplier,
                 Integer shift) {
  const bool is_high_multiply = rounding == prim::RescaleRounding::high_multiply;
  if (shift < (is_high_multiply ? 0 : 1) || shift > 62) fail_unpredictable("a rescale has a shift of ", shift);
  if (is_high_multiply) {
    const Integer raised = int32.fit(wrapping_multiply(x, one << std::max<Integer>(31 - shift, 0)));
    return rounding_shift_right(rounding_doubling_high_multiply(raised, multiplier), std::max<Integer>(shift - 31, 0));
  }
  Integer half = one << (shift - 1);
  if (rounding == prim::RescaleRounding::twice && shift > 31) half += x >= 0 ? one << 30 : -(one << 30);
  return int32.fit(wrapping_add(wrapping_multiply(x, multiplier), half) >> shift);
}

Tensor evaluate(const prim::Rescale& rescale, const Call& call) {
  const IntegerType int32(DType::int32, rescale.overflow);
  return map_elements<Integer>(
      call.type(), [&](auto... operands) { return rescaled(rescale.rounding, int32, operands...); }, call[0], call[1],
      call[2]);
}

Tensor evaluate(const prim::FakeQuantize& quantize, const Call& call) {
  const auto steps = static_cast<double>(quantize.levels - 1);
  const bool is_double = call.type().dtype == DType::float64;
  return map_elements<double>(
      call.type(),
      [=](auto... operands) -> double {
        if (is_double) return fake_quantized(steps, operands...);
        return fake_quantized(static_cast<float>(steps), static_cast<float>(operands)...);
      },
      call[0], call[1], call[2], call[3], call[4]);
}

}  // namespace tl::runtime
