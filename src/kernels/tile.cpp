#include "kernels/tile.h"

#include "kernels/simd.h"

namespace tl::kernels {
namespace {

constexpr std::size_t panel_vectors = panel_columns / lanes;

[[gnu::always_inline]] inline Float4 accumulate(Float4 sum, Float4 a, Float4 b) { return multiply_add(sum, a, b); }
[[gnu::always_inline]] inline Int4 accumulate(Int4 sum, Int4 a, Int4 b) { return multiply_add_pairs(sum, a, b); }

template <class Element, std::size_t Rows>
class Tile {
 public:
  using Sum = SumOf<Element>;
  using Vector = std::conditional_t<std::is_same_v<Sum, float>, Float4, Int4>;

  [[gnu::always_inline]] void add_run(const Element* const* starts, std::size_t first, std::size_t end,
                                      const Element*& panel) {
    const Element* rows[Rows];
    for (std::size_t row = 0; row < Rows; ++row) rows[row] = starts[row];
#pragma clang loop unroll(disable)
    for (std::size_t k = first; k < end; ++k, panel += panel_columns) {
      Vector weights[panel_vectors];
      for (std::size_t i = 0; i < panel_vectors; ++i) weights[i] = load<Vector>(panel + i * lanes);
      for (std::size_t row = 0; row < Rows; ++row) {
        const auto value = splat<Vector>(load<Sum>(rows[row] + k));
        for (std::size_t i = 0; i < panel_vectors; ++i) sums_[row][i] = accumulate(sums_[row][i], value, weights[i]);
      }
    }
  }

  // The bias comes last, so that fusing it gives the same bits as adding it afterwards.
  [[gnu::always_inline]] void finish(const Element* bias, const TileOutput<Sum>& output) const {
    const auto low = splat<Vector>(output.bounds.low);
    const auto high = splat<Vector>(output.bounds.high);
    const bool is_whole = output.rows == Rows && output.columns == panel_columns;
    Sum spare[Rows * panel_columns];
    Sum* const target = is_whole ? output.data : spare;
    const std::size_t stride = is_whole ? output.row_stride : panel_columns;
    for (std::size_t row = 0; row < Rows; ++row) {
      for (std::size_t i = 0; i < panel_vectors; ++i) {
        store(target + row * stride + i * lanes, clamped(sums_[row][i] + load<Vector>(bias + i * lanes), low, high));
      }
    }
    if (is_whole) return;
    for (std::size_t row = 0; row < output.rows; ++row) {
      for (std::size_t i = 0; i < panel_columns; ++i) {
        if (i < output.columns) output.data[row * output.row_stride + i] = spare[row * panel_columns + i];
      }
    }
  }

 private:
  Vector sums_[Rows][panel_vectors] = {};
};

template <class Element, std::size_t Rows>
[[gnu::noinline]] void multiply_rows(const TileInput<Element>& input, const Element* panel,
                                     const TileOutput<SumOf<Element>>& output) {
  Tile<Element, Rows> tile;
  for (std::size_t run = 0; run < input.run_count; ++run) {
    tile.add_run(input.runs + run * input.run_step, input.offset, input.offset + input.run_length, panel);
  }
  tile.finish(panel, output);
}

}  // namespace

template <class Element>
void multiply_tile(const TileInput<Element>& input, const Element* panel, const TileOutput<SumOf<Element>>& output) {
  // One row is what a classifier's last layer has.
  if (output.rows == 1) {
    multiply_rows<Element, 1>(input, panel, output);
  } else {
    multiply_rows<Element, tile_rows>(input, panel, output);
  }
}

template void multiply_tile(const TileInput<float>&, const float*, const TileOutput<float>&);
template void multiply_tile(const TileInput<Int16Pair>&, const Int16Pair*, const TileOutput<std::int32_t>&);

}  // namespace tl::kernels
