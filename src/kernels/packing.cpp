#include "kernels/packing.h"

#include <algorithm>
#include <bit>

#include "core/tensor.h"

namespace tl::kernels {

template <class Element>
PackedMatrix<Element>::PackedMatrix(const MatrixView<Element>& matrix, std::span<const SumOf<Element>> bias,
                                    std::size_t groups)
    : depth_(matrix.depth), groups_(groups), group_columns_(matrix.columns / groups) {
  const std::size_t panels = (group_columns_ + panel_columns - 1) / panel_columns * groups;
  const Shape shape{static_cast<std::int64_t>(panels), static_cast<std::int64_t>(depth_ + 1), panel_columns};
  panels_.resize(tensor_byte_size(DType::float32, shape) / sizeof(Element));

  // Adding -0 changes no float, not even -0.
  const auto no_bias = -SumOf<Element>{};
  for (std::size_t group = 0; group < groups; ++group) {
    for (std::size_t column = 0; column < group_columns_; column += panel_columns) {
      const std::size_t first = group * group_columns_ + column;
      const std::size_t width = std::min(panel_columns, group_columns_ - column);
      Element* row = panels_.data() + start(group, column);
      for (std::size_t k = 0; k < depth_; ++k, row += panel_columns) {
        const Element* source = matrix.data + k * matrix.depth_stride + first * matrix.column_stride;
        for (std::size_t i = 0; i < width; ++i) row[i] = source[i * matrix.column_stride];
      }
      for (std::size_t i = 0; i < width; ++i) row[i] = std::bit_cast<Element>(bias.empty() ? no_bias : bias[first + i]);
    }
  }
}

template class PackedMatrix<float>;
template class PackedMatrix<Int16Pair>;

}  // namespace tl::kernels
