// Plain quantising and dequantising are composed: see composite/quantize.h.
#pragma once

#include "program/primitives/common.h"

namespace tl::prim {

enum class RescaleRounding : std::uint8_t {
  // (x * multiplier + 2^(shift - 1)) >> shift
  single,
  // As `single`, but where shift > 31 the rounding term moves by 2^30 in the direction of x's sign (up for 0).
  twice,
  // As gemmlowp: x is shifted left by max(31 - shift, 0), then SaturatingRoundingDoublingHighMul, then
  // RoundingDivideByPOT by max(shift - 31, 0), whose ties go away from zero.
  high_multiply,
};

// (x, multiplier, shift) -> x * multiplier / 2^shift, as int32. All three are integers, and are broadcast.
// The product has 64 bits. A shift outside 1..62 is unpredictable (for high_multiply, outside 0..62).
// Zero points, the clamp to a narrower type and any further requirement are instructions of their own.
struct Rescale {
  RescaleRounding rounding = RescaleRounding::single;
  Overflow overflow = Overflow::saturate;
};

// (x, in_low, in_high, out_low, out_high) -> y. All have one real type, and are broadcast.
// x <= min(in_low, in_high) gives out_low, x > max(in_low, in_high) gives out_high, and any other
// round_half_even((x - in_low) / (in_high - in_low) * (levels - 1)) / (levels - 1) * (out_high - out_low) + out_low.
struct FakeQuantize {
  std::int64_t levels = 256;
};

}  // namespace tl::prim
