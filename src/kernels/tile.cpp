#include "kernels/tile.h"

#include <algorithm>

#include "kernels/packing.h"
#include "kernels/simd.h"

namespace tl::kernels {
namespace {

// Five rows of two vectors, the panel's two, one input and one product make the fourteen registers that V8 has on x64.
// Ten sums also hide the latency of a fused multiply-add, which eight only just do. Pairs gain nothing from a fifth.
constexpr std::size_t tile_rows(Product product) {
  return product == Product::floats || product == Product::quads ? 5 : 4;
}
constexpr std::size_t panel_vectors = panel_columns / lanes;
constexpr std::size_t vector_bytes = lanes * lane_bytes;

template <Product Kind, std::size_t Rows>
class Tile {
 public:
  static constexpr bool has_integers = Kind == Product::pairs || Kind == Product::quads;
  using Lane = std::conditional_t<has_integers, std::int32_t, float>;
  using Vector = VectorOf<Lane, lanes>;

  [[gnu::always_inline]] explicit Tile(const std::byte* bias) {
    for (auto& row : sums_) {
      for (std::size_t i = 0; i < panel_vectors; ++i) row[i] = load<Vector>(bias + i * vector_bytes);
    }
  }

  [[gnu::always_inline]] void add(const std::byte* const* rows, std::size_t offset, const std::byte*& panel) {
    Vector weights[panel_vectors];
    for (std::size_t i = 0; i < panel_vectors; ++i) weights[i] = load<Vector>(panel + i * vector_bytes);
    for (std::size_t row = 0; row < Rows; ++row) {
      const std::byte* const input = rows[row] + offset;
      for (std::size_t i = 0; i < panel_vectors; ++i) {
        const Vector value =
            Kind == Product::depthwise ? load<Vector>(input + i * vector_bytes) : splat<Vector>(load<Lane>(input));
        sums_[row][i] = accumulate(sums_[row][i], value, weights[i]);
      }
    }
    panel += panel_row_bytes;
  }

  [[gnu::always_inline]] void finish(std::byte* target, std::size_t row_bytes, const Bounds<float>& bounds) const {
    for (std::size_t row = 0; row < Rows; ++row, target += row_bytes) {
      for (std::size_t i = 0; i < panel_vectors; ++i) {
        Vector sum = sums_[row][i];
        if constexpr (!has_integers) sum = clamped(sum, splat<Vector>(bounds.low), splat<Vector>(bounds.high));
        store(target + i * vector_bytes, sum);
      }
    }
  }

 private:
  [[gnu::always_inline]] static Vector accumulate(Vector sum, Vector input, Vector weights) {
    if constexpr (Kind == Product::pairs) {
      return multiply_add_pairs(sum, input, weights);
    } else if constexpr (Kind == Product::quads) {
      return multiply_add_quads(sum, input, weights);
    } else {
      return multiply_add(sum, input, weights);
    }
  }

  Vector sums_[Rows][panel_vectors];
};

// The rows from `first` to `end` are a whole number of tiles.
template <Product Kind, std::size_t Rows>
[[gnu::noinline]] void multiply_tiles(const Block& block, std::size_t first, std::size_t end, std::size_t offset,
                                      const std::byte* panel, const BlockOutput& output) {
  const std::size_t run_bytes = block.run_length * lane_bytes;
  for (; first < end; first += Rows) {
    const std::byte* rows[Rows];
    for (std::size_t row = 0; row < Rows; ++row) rows[row] = block.starts[first + row];
    Tile<Kind, Rows> tile(panel);
    const std::byte* weights = panel + panel_row_bytes;
#pragma clang loop unroll(disable)
    for (const std::uint32_t run : block.runs) {
      const std::size_t start = offset + run;
      if constexpr (Kind == Product::depthwise) {
        tile.add(rows, start, weights);
      } else {
        // V8 moves the loads of an unrolled loop to its start, which spills registers.
#pragma clang loop unroll(disable)
        for (std::size_t at = start; at != start + run_bytes; at += lane_bytes) tile.add(rows, at, weights);
      }
    }
    tile.finish(output.data + first * output.row_bytes, output.row_bytes, output.bounds);
  }
}

template <Product Kind>
void multiply_panel(const Block& block, std::size_t offset, const std::byte* panel, const BlockOutput& output) {
  std::size_t fives = 0;
  if constexpr (tile_rows(Kind) == 5) {
    // Tiles of fewer than four rows are slow, so there are just as many fives as leave a multiple of four.
    const std::size_t in_fours = (5 - block.rows % 5) % 5 * 4;
    fives = block.rows - (in_fours <= block.rows ? in_fours : block.rows % 5);
    if (fives > 0) multiply_tiles<Kind, 5>(block, 0, fives, offset, panel, output);
  }
  const std::size_t tiled = block.rows - (block.rows - fives) % 4;
  const std::size_t paired = block.rows - (block.rows - tiled) % 2;
  if (tiled > fives) multiply_tiles<Kind, 4>(block, fives, tiled, offset, panel, output);
  if (paired > tiled) multiply_tiles<Kind, 2>(block, tiled, paired, offset, panel, output);
  if (block.rows > paired) multiply_tiles<Kind, 1>(block, paired, block.rows, offset, panel, output);
}

}  // namespace

void multiply_block(Product product, const Block& block, std::size_t offset, const std::byte* panels,
                    const BlockOutput& output) {
  auto multiply = product == Product::floats  ? multiply_panel<Product::floats>
                  : product == Product::pairs ? multiply_panel<Product::pairs>
                                              : multiply_panel<Product::depthwise>;
  if (may_multiply_quads && product == Product::quads) multiply = multiply_panel<Product::quads>;
  const std::size_t depth = block.runs.size() * block.run_length;
  BlockOutput part = output;
  for (; part.columns >= panel_columns; part.columns -= panel_columns, part.data += panel_row_bytes) {
    multiply(block, offset, panels, part);
    panels += panel_bytes(depth);
    if (product == Product::depthwise) offset += panel_row_bytes;
  }
  if (part.columns == 0) return;
  std::byte spare[block_rows * panel_row_bytes];
  multiply(block, offset, panels, {spare, panel_columns, panel_row_bytes, output.bounds});
  for (std::size_t row = 0; row < block.rows; ++row) {
    for (std::size_t i = 0; i < panel_columns - 1; ++i) {
      if (i == part.columns) break;
      store(part.data + row * output.row_bytes + i * lane_bytes,
            load<std::int32_t>(spare + row * panel_row_bytes + i * lane_bytes));
    }
  }
}

Block dense_block(const std::byte* first, std::size_t rows, std::size_t row_bytes, std::size_t depth) {
  static constexpr std::array<std::uint32_t, 1> one_run{};
  Block block{.rows = rows, .runs = one_run, .run_length = depth};
  for (std::size_t row = 0; row < rows; ++row) block.starts[row] = first + row * row_bytes;
  return block;
}

std::size_t even_block_rows(Product product, std::size_t rows, std::size_t most) {
  most -= most % tile_rows(product);
  const std::size_t blocks = (rows + most - 1) / most;
  return rounded_up((rows + blocks - 1) / blocks, tile_rows(product));
}

}  // namespace tl::kernels
