// Strings as TensorFlow Lite and MindSpore Lite store them: a count, the offset at which each starts and the last
// ends, and the characters.
#pragma once

#include <span>

#include "core/tensor.h"

namespace tl {

// Throws `invalid` if the bytes do not hold the strings of that shape.
Tensor read_string_block(std::span<const std::byte> bytes, const Shape& shape);

}  // namespace tl
