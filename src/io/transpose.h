#pragma once

#include <span>

#include "core/tensor.h"

namespace tl {

// Axis i of the result is axis order[i] of the original. For arrays as they come in; models use the kernels.
Shape transposed(Dims dims, std::span<const std::size_t> order);
Tensor transposed(const Tensor& tensor, std::span<const std::size_t> order);

}  // namespace tl
