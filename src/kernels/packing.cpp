#include "kernels/packing.h"

#include <algorithm>
#include <cstring>

#include "core/tensor.h"
#include "kernels/simd.h"

namespace tl::kernels {
namespace {

const std::byte* element_at(const void* data, std::size_t index) {
  return static_cast<const std::byte*>(data) + index * lane_bytes;
}

void copy_row(const std::byte* from, std::size_t stride, std::size_t width, std::byte* row) {
  if (stride == 1 && width == panel_columns) {
    std::memcpy(row, from, panel_row_bytes);
    return;
  }
  for (std::size_t i = 0; i < panel_columns; ++i) {
    store(row + i * lane_bytes, i < width ? load<std::int32_t>(from + i * stride * lane_bytes) : 0);
  }
}

}  // namespace

void pack(const MatrixView& matrix, const void* bias, std::byte* panels) {
  const float no_bias = 0;
  for (std::size_t column = 0; column < matrix.columns; column += panel_columns) {
    const std::size_t width = std::min(panel_columns, matrix.columns - column);
    copy_row(bias ? element_at(bias, column) : element_at(&no_bias, 0), bias ? 1 : 0, width, panels);
    panels += panel_row_bytes;
    for (std::size_t k = 0; k < matrix.depth; ++k, panels += panel_row_bytes) {
      copy_row(element_at(matrix.data, k * matrix.depth_stride + column * matrix.column_stride), matrix.column_stride,
               width, panels);
    }
  }
}

Panels packed(const MatrixView& matrix, const void* bias, std::size_t groups) {
  MatrixView part = matrix;
  part.columns /= groups;
  const Shape shape{static_cast<std::int64_t>(groups), static_cast<std::int64_t>(matrix.depth + 1),
                    static_cast<std::int64_t>(rounded_up(part.columns, panel_columns))};
  Panels panels(tensor_byte_size(DType::float32, shape));
  for (std::size_t group = 0; group < groups; ++group) {
    part.data = element_at(matrix.data, group * part.columns * matrix.column_stride);
    pack(part, bias ? element_at(bias, group * part.columns) : nullptr,
         panels.data() + group * packed_bytes(part.depth, part.columns));
  }
  return panels;
}

}  // namespace tl::kernels
