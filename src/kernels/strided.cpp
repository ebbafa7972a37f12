#include "kernels/strided.h"

#include <algorithm>
#include <cstring>

namespace tl::kernels {
namespace {

bool is_empty(Dims shape) { return std::ranges::find(shape, 0) != shape.end(); }

// A transpose reads along one axis and writes along another. In squares, both sides use each cache line whole.
constexpr std::size_t square_side = 16;

}  // namespace

Strides dense_strides(Dims shape) {
  // The other axes of an empty tensor may be too large to multiply.
  Strides strides(shape.size(), is_empty(shape) ? 0 : 1);
  for (std::size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Strides broadcast_strides(Dims shape, std::size_t rank) {
  Strides strides = dense_strides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), rank - shape.size(), 0);
  return strides;
}

Strides transposed_strides(Dims shape, Dims order) {
  const Strides dense = dense_strides(shape);
  Strides strides;
  for (const std::int64_t axis : order) strides.push_back(dense[static_cast<std::size_t>(axis)]);
  return strides;
}

RowWalk::RowWalk(Dims shape, std::initializer_list<Dims> operand_strides) : is_empty_(is_empty(shape)) {
  if (is_empty_) return;
  for (std::size_t index = shape.size(); index-- > 0;) {
    if (shape[index] == 1) continue;
    Axis axis{.size = static_cast<std::size_t>(shape[index])};
    Axis& inner = outer_.empty() ? row_ : outer_.back();
    bool continues = true;
    std::size_t operand = 0;
    for (const Dims strides : operand_strides) {
      axis.strides[operand] = static_cast<std::ptrdiff_t>(strides[index]);
      continues = continues && strides[index] == inner.strides[operand] * static_cast<std::int64_t>(inner.size);
      ++operand;
    }
    if (inner.size == 1) {
      inner = axis;
    } else if (continues) {
      inner.size *= axis.size;
    } else {
      outer_.push_back(axis);
    }
  }
}

bool RowWalk::next() {
  if (!has_begun_) {
    has_begun_ = !is_empty_;
    return has_begun_;
  }
  done_ += row_.size;
  for (Axis& axis : outer_) {
    const bool carries = ++axis.position == axis.size;
    const std::ptrdiff_t moves = carries ? 1 - static_cast<std::ptrdiff_t>(axis.size) : 1;
    for (std::size_t operand = 0; operand < max_operands; ++operand) offsets_[operand] += moves * axis.strides[operand];
    if (!carries) return true;
    axis.position = 0;
  }
  has_begun_ = false;
  done_ = 0;
  return false;
}

RowWalk::Axis RowWalk::take_dense_axis(std::size_t operand) {
  const auto found = std::ranges::find_if(outer_, [&](const Axis& axis) { return axis.strides[operand] == 1; });
  if (found == outer_.end()) return {};
  const Axis axis = *found;
  outer_.erase(found);
  return axis;
}

StridedCopy::StridedCopy(Dims shape, std::size_t element_size, const View& from, const View& to)
    : walk_(shape, {from.strides, to.strides}),
      across_(walk_.step(0) > 1 ? walk_.take_dense_axis(0) : RowWalk::Axis{}),
      element_size_(element_size),
      first_source_(is_empty(shape) ? 0 : static_cast<std::size_t>(from.first) * element_size),
      first_target_(is_empty(shape) ? 0 : static_cast<std::size_t>(to.first) * element_size) {}

template <std::size_t Size>
void StridedCopy::copy_rows(const std::byte* source, std::byte* target) {
  source += first_source_;
  target += first_target_;
  constexpr auto size = static_cast<std::ptrdiff_t>(Size);
  const std::size_t length = walk_.length();
  const std::ptrdiff_t source_step = walk_.step(0) * size;
  const std::ptrdiff_t target_step = walk_.step(1) * size;
  if (source_step == size && target_step == size) {
    while (walk_.next()) std::memcpy(target + walk_.offset(1) * size, source + walk_.offset(0) * size, length * Size);
    return;
  }
  const RowWalk::Axis across = across_;
  const std::size_t piece = across.size == 1 ? length : square_side;
  while (walk_.next()) {
    for (std::size_t top = 0; top < across.size; top += square_side) {
      for (std::size_t left = 0; left < length; left += piece) {
        const auto end = static_cast<std::ptrdiff_t>(std::min(left + piece, length));
        for (std::size_t row = top; row < std::min(top + square_side, across.size); ++row) {
          const auto line = static_cast<std::ptrdiff_t>(row);
          const std::byte* from = source + (walk_.offset(0) + line * across.strides[0]) * size;
          std::byte* to = target + (walk_.offset(1) + line * across.strides[1]) * size;
          for (auto i = static_cast<std::ptrdiff_t>(left); i < end; ++i) {
            std::memcpy(to + i * target_step, from + i * source_step, Size);
          }
        }
      }
    }
  }
}

void StridedCopy::run(const std::byte* source, std::byte* target) {
  switch (element_size_) {
    case 1: return copy_rows<1>(source, target);
    case 2: return copy_rows<2>(source, target);
    case 4: return copy_rows<4>(source, target);
    case 8: return copy_rows<8>(source, target);
    default: return copy_rows<16>(source, target);
  }
}

}  // namespace tl::kernels
