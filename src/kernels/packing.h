// Weights, rearranged into the order in which the micro-kernels read them. An element has four bytes: a float, or two
// int16 or four int8 that are neighbours along the summed axis, which integer products take in one instruction.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/storage.h"

namespace tl::kernels {

// The right side of a product: element (k, column) is number k * depth_stride + column * column_stride.
struct MatrixView {
  const void* data;
  std::size_t depth;
  std::size_t columns;
  std::size_t depth_stride;
  std::size_t column_stride;
};

inline constexpr std::size_t panel_columns = 8;
inline constexpr std::size_t panel_row_bytes = panel_columns * lane_bytes;

// A panel is the bias of its columns, and then their rows.
constexpr std::size_t panel_bytes(std::size_t depth) { return (depth + 1) * panel_row_bytes; }
constexpr std::size_t packed_bytes(std::size_t depth, std::size_t columns) {
  return rounded_up(columns, panel_columns) / panel_columns * panel_bytes(depth);
}

// Room for panels. The allocator grants only 8 bytes of alignment, at which every fourth load would span two cache
// lines.
class Panels {
 public:
  explicit Panels(std::size_t bytes = 0) : rows_(bytes / panel_row_bytes) {}

  std::byte* data() { return reinterpret_cast<std::byte*>(rows_.data()); }
  const std::byte* data() const { return reinterpret_cast<const std::byte*>(rows_.data()); }
  std::size_t size() const { return rows_.size() * panel_row_bytes; }

 private:
  struct alignas(panel_row_bytes) Row {
    std::byte bytes[panel_row_bytes];
  };
  std::vector<Row> rows_;
};

// The bias is null, or has one element for each column.
void pack(const MatrixView& matrix, const void* bias, std::byte* panels);

// Splits the columns into equal groups, each of which starts a new panel.
Panels packed(const MatrixView& matrix, const void* bias, std::size_t groups = 1);

}  // namespace tl::kernels
