#pragma once

#include <vector>

#include "core/tensor.h"
#include "program/window_geometry.h"

namespace tl::runtime {

// What the average of each output pixel divides by, as [spatial..., 1].
Tensor divisors(prim::PoolDivisor divisor, const std::vector<WindowAxis>& geometry);

}  // namespace tl::runtime
