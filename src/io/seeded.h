#pragma once

#include <cstdint>

#include "core/tensor.h"

namespace tl {

// The same values on every machine. Reals lie in [0, 1) and integers of up to 16 bits anywhere in their range; wider
// integers, which are mostly indices and masks, are 0 or 1.
Tensor seeded_tensor(DType dtype, Shape shape, std::uint64_t seed);

}  // namespace tl
