// The real types narrower than float32, as codes in the low bits of an integer.
#pragma once

#include <cstdint>

#include "core/dtype.h"

namespace tl {

float decode_narrow_float(DType dtype, std::uint16_t code);

// Rounds to nearest, ties to even, as ml_dtypes does: a value out of range becomes infinite where the type has an
// infinity, else NaN where it has a NaN, else the largest value.
std::uint16_t encode_narrow_float(DType dtype, double value);

}  // namespace tl
