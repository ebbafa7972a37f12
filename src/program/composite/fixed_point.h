// Multiplying integers by a real factor, as gemmlowp and the runtimes after it do.
#pragma once

#include <span>

#include "program/builder.h"

namespace tl {

// factor = multiplier / 2^shift, with a multiplier of 31 bits.
struct FixedPoint {
  std::int64_t multiplier = 0;
  std::int64_t shift = 0;
};

// Throws `invalid` for a factor that is negative or not finite.
FixedPoint fixed_point(double factor);

// Rescale with RescaleRounding::high_multiply. Several factors go along the last axis.
Var rescale(Builder& b, Var x, Term multiplier, Term shift);
Var rescale(Builder& b, Var x, double factor);
Var rescale(Builder& b, Var x, std::span<const FixedPoint> factors,
            prim::RescaleRounding rounding = prim::RescaleRounding::high_multiply);

}  // namespace tl
