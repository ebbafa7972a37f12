// The micro-kernel under matrix products and convolutions: a few rows times one panel, summed in registers.
#pragma once

#include <cstddef>

#include "kernels/bounds.h"
#include "kernels/packing.h"

namespace tl::kernels {

// Four rows of two vectors, the panel's two, one input and one product make twelve registers. V8 on x64 has thirteen.
inline constexpr std::size_t tile_rows = 4;

// A row of the left side need not lie in one piece: a convolution has a run of channels for each tap.
template <class Element>
struct TileInput {
  const Element* const* runs;  // Run r of row i starts at runs[r * run_step + i] + offset.
  std::size_t run_count;
  std::size_t run_step;
  std::size_t run_length;
  std::size_t offset;
};

template <class Sum>
struct TileOutput {
  Sum* data;
  std::size_t row_stride;
  std::size_t rows;     // At most tile_rows. The input's other rows must still be readable.
  std::size_t columns;  // At most panel_columns.
  Bounds<Sum> bounds;
};

template <class Element>
void multiply_tile(const TileInput<Element>& input, const Element* panel, const TileOutput<SumOf<Element>>& output);

}  // namespace tl::kernels
