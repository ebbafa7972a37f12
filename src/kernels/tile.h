// The micro-kernels under matrix products and convolutions: a few rows times one panel, summed in registers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/bounds.h"

namespace tl::kernels {

enum class Product : std::uint8_t {
  floats,
  pairs,      // Of int16, into int32 sums. Callers see to it that these cannot overflow.
  quads,      // Of uint8 inputs and int8 weights, into int32 sums that wrap. Only where multiplies_quads().
  depthwise,  // Floats, where each column reads a channel of its own, and a run is one element.
};

// A panel is used for this many rows while it is in the cache, and they stay there for the next panel.
inline constexpr std::size_t block_rows = 64;

// A row of the left side need not lie in one piece: a convolution has a run of elements for each row of its kernel.
struct Block {
  std::array<const std::byte*, block_rows> starts;
  std::size_t rows;
  std::span<const std::uint32_t> runs;  // In bytes from a row's start.
  std::size_t run_length;               // In elements of four bytes.
};

struct BlockOutput {
  std::byte* data;
  std::size_t columns;
  std::size_t row_bytes;
  Bounds<float> bounds;  // For floats only.
};

// Every run is read from `offset` bytes further on.
void multiply_block(Product product, const Block& block, std::size_t offset, const std::byte* panels,
                    const BlockOutput& output);

// A block of rows that lie `row_bytes` apart, each in one piece.
Block dense_block(const std::byte* first, std::size_t rows, std::size_t row_bytes, std::size_t depth);

// Of equal blocks, the size that covers so many rows with the least waste.
std::size_t even_block_rows(Product product, std::size_t rows, std::size_t most = block_rows);

}  // namespace tl::kernels
