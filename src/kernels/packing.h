// Weights, rearranged once into the order in which the micro-kernel reads them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace tl::kernels {

// Two neighbours along the summed axis. Integer products take a pair in one instruction, so a pair is their element.
struct Int16Pair {
  std::int16_t first;
  std::int16_t second;
};

// What products of an element add up to. Callers see to it that an int32 sum cannot overflow.
template <class Element>
using SumOf = std::conditional_t<std::is_same_v<Element, float>, float, std::int32_t>;

// The right side of a product: element (k, column) is at data[k * depth_stride + column * column_stride].
template <class Element>
struct MatrixView {
  const Element* data;
  std::size_t depth;
  std::size_t columns;
  std::size_t depth_stride;
  std::size_t column_stride;
};

inline constexpr std::size_t panel_columns = 8;

// Panels of `panel_columns` columns: each is its rows, one after another, and then its bias. The columns are split into
// equal groups, and each group starts a new panel. Element is float or Int16Pair.
template <class Element>
class PackedMatrix {
 public:
  PackedMatrix() = default;
  // The bias is empty, or has one number for each column.
  PackedMatrix(const MatrixView<Element>& matrix, std::span<const SumOf<Element>> bias, std::size_t groups = 1);

  std::size_t depth() const { return depth_; }
  std::size_t groups() const { return groups_; }
  std::size_t group_columns() const { return group_columns_; }
  std::size_t columns() const { return groups_ * group_columns_; }
  std::size_t byte_size() const { return panels_.size() * sizeof(Element); }

  // The panel that starts at this column of the group.
  const Element* panel(std::size_t group, std::size_t column) const { return panels_.data() + start(group, column); }

 private:
  std::size_t start(std::size_t group, std::size_t column) const {
    const std::size_t padded_columns = (group_columns_ + panel_columns - 1) / panel_columns * panel_columns;
    return (group * padded_columns + column) * (depth_ + 1);
  }

  std::size_t depth_ = 0;
  std::size_t groups_ = 1;
  std::size_t group_columns_ = 0;
  std::vector<Element> panels_;
};

}  // namespace tl::kernels
