// Choosing the largest or smallest element, in one way for every type.
#pragma once

#include <span>

#include "program/primitives/common.h"
#include "runtime/ops/elements.h"

namespace tl::runtime {

// Reads elements as keys of which the larger is the better. Zeros of either sign are equal. A NaN is the best of all
// with NanMode::propagate, and the worst with NanMode::ignore.
void read_ranks(const Tensor& x, std::size_t first, bool largest, prim::NanMode nan, std::span<Integer> keys);

// The extreme of no elements: an infinity, or the other end of an integer type. It has rank 0.
Tensor worst_element(DType dtype, bool largest);

}  // namespace tl::runtime
