#include "kernels/convolution.h"

#include <algorithm>
#include <array>

#include "kernels/tile.h"

namespace tl::kernels {
namespace {

// A panel is used for this many tiles while it is in the cache, and their inputs stay there for the next panel.
constexpr std::size_t block_tiles = 16;
constexpr std::size_t block_rows = block_tiles * tile_rows;

template <class Element>
using Block = std::array<TileInput<Element>, block_tiles>;

template <class Element>
void multiply_block(Block<Element>& block, std::size_t rows, const PackedMatrix<Element>& weights,
                    std::size_t group_channels, Bounds<SumOf<Element>> bounds, SumOf<Element>* output) {
  const std::size_t stride = weights.columns();
  for (std::size_t group = 0; group < weights.groups(); ++group) {
    for (std::size_t column = 0; column < weights.group_columns(); column += panel_columns) {
      const Element* panel = weights.panel(group, column);
      const std::size_t columns = std::min(panel_columns, weights.group_columns() - column);
      SumOf<Element>* first = output + group * weights.group_columns() + column;
      for (std::size_t row = 0; row < rows; row += tile_rows) {
        TileInput<Element>& input = block[row / tile_rows];
        input.offset = group * group_channels;
        multiply_tile(input, panel, {first + row * stride, stride, std::min(tile_rows, rows - row), columns, bounds});
      }
    }
  }
}

}  // namespace

template <class Element>
void convolve(const Window& window, std::span<const Element> input, const PackedMatrix<Element>& filter,
              Bounds<SumOf<Element>> bounds, std::span<SumOf<Element>> output) {
  if (output.empty()) return;
  const std::size_t taps = window.taps();
  const std::size_t group_channels = filter.depth() / taps;
  const std::size_t channels = group_channels * filter.groups();
  // Away from the borders, a row of the kernel reads one piece of the input. With few channels that matters.
  const bool are_rows_dense = filter.groups() == 1 && window.axes[2].dilation == 1;
  const std::size_t dense_taps = are_rows_dense ? static_cast<std::size_t>(window.axes[2].kernel) : 1;

  const std::vector<Element> zeros(channels);
  const std::size_t pixels = window.output_pixels();
  std::vector<const Element*> runs(std::min(block_rows, pixels + tile_rows) * taps);
  Block<Element> block;
  WindowCursor cursor(window);
  for (std::size_t first = 0; first < pixels; first += block_rows) {
    const std::size_t rows = std::min(block_rows, pixels - first);
    for (std::size_t row = 0; row < rows; row += tile_rows) {
      const Element** tile_runs = runs.data() + row * taps;
      std::fill_n(tile_runs, taps * tile_rows, zeros.data());
      std::size_t taps_inside = 0;
      for (std::size_t i = 0; i < std::min(tile_rows, rows - row); ++i) {
        cursor.next();
        for (const WindowCursor::Tap& tap : cursor.taps()) {
          tile_runs[tap.index * tile_rows + i] = input.data() + (cursor.origin() + tap.pixel) * channels;
        }
        taps_inside += cursor.taps().size();
      }
      const std::size_t joined = taps_inside == taps * tile_rows ? dense_taps : 1;
      block[row / tile_rows] = {tile_runs, taps / joined, joined * tile_rows, joined * group_channels, 0};
    }
    multiply_block(block, rows, filter, group_channels, bounds, output.data() + first * filter.columns());
  }
}

template <class Element>
void multiply(std::size_t rows, std::span<const Element> left, const PackedMatrix<Element>& right,
              Bounds<SumOf<Element>> bounds, std::span<SumOf<Element>> output) {
  if (output.empty()) return;
  std::array<const Element*, block_rows> runs;
  Block<Element> block;
  for (std::size_t tile = 0; tile < block_tiles; ++tile)
    block[tile] = {&runs[tile * tile_rows], 1, 0, right.depth(), 0};
  for (std::size_t first = 0; first < rows; first += block_rows) {
    for (std::size_t i = 0; i < block_rows; ++i) runs[i] = left.data() + std::min(first + i, rows - 1) * right.depth();
    multiply_block(block, std::min(block_rows, rows - first), right, 0, bounds,
                   output.data() + first * right.columns());
  }
}

template void convolve(const Window&, std::span<const float>, const PackedMatrix<float>&, Bounds<float>,
                       std::span<float>);
template void convolve(const Window&, std::span<const Int16Pair>, const PackedMatrix<Int16Pair>&, Bounds<std::int32_t>,
                       std::span<std::int32_t>);
template void multiply(std::size_t, std::span<const float>, const PackedMatrix<float>&, Bounds<float>,
                       std::span<float>);
template void multiply(std::size_t, std::span<const Int16Pair>, const PackedMatrix<Int16Pair>&, Bounds<std::int32_t>,
                       std::span<std::int32_t>);

}  // namespace tl::kernels
