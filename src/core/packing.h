// Elements as files store them: little-endian, with no gaps between those narrower than a byte.
#pragma once

#include <cstdint>
#include <span>

#include "core/tensor.h"

namespace tl {

// Which end of a byte holds the first of its elements.
enum class BitOrder : std::uint8_t { low_first, high_first };

std::uint64_t packed_byte_size(DType dtype, Dims dims);

// Bytes after the last element are ignored. Throws `invalid` if there are too few.
Tensor unpack(DType dtype, Shape shape, Bytes packed, BitOrder order = BitOrder::low_first);

}  // namespace tl
