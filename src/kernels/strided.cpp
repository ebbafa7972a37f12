#include "kernels/strided.h"

#include <algorithm>
#include <cstring>

namespace tl::kernels {
namespace {

bool is_empty(Dims shape) { return std::ranges::find(shape, 0) != shape.end(); }

// A transpose reads along one axis and writes along another. In squares, both sides use each cache line whole.
constexpr std::size_t square_side = 16;

template <std::size_t Size>
void copy_rows(RowWalk& walk, const std::byte* source, std::byte* target) {
  constexpr auto size = static_cast<std::ptrdiff_t>(Size);
  const std::size_t length = walk.length();
  const std::ptrdiff_t source_step = walk.step(0) * size;
  const std::ptrdiff_t target_step = walk.step(1) * size;
  if (source_step == size && target_step == size) {
    while (walk.next()) std::memcpy(target + walk.offset(1) * size, source + walk.offset(0) * size, length * Size);
    return;
  }
  const RowWalk::Axis across = source_step > size ? walk.take_dense_axis(0) : RowWalk::Axis{};
  const std::size_t piece = across.size == 1 ? length : square_side;
  while (walk.next()) {
    for (std::size_t top = 0; top < across.size; top += square_side) {
      for (std::size_t left = 0; left < length; left += piece) {
        const auto end = static_cast<std::ptrdiff_t>(std::min(left + piece, length));
        for (std::size_t row = top; row < std::min(top + square_side, across.size); ++row) {
          const auto line = static_cast<std::ptrdiff_t>(row);
          const std::byte* from = source + (walk.offset(0) + line * across.strides[0]) * size;
          std::byte* to = target + (walk.offset(1) + line * across.strides[1]) * size;
          for (auto i = static_cast<std::ptrdiff_t>(left); i < end; ++i) {
            std::memcpy(to + i * target_step, from + i * source_step, Size);
          }
        }
      }
    }
  }
}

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
    has_begun_ = true;
    return !is_empty_;
  }
  done_ += row_.size;
  for (Axis& axis : outer_) {
    const bool carries = ++axis.position == axis.size;
    const std::ptrdiff_t moves = carries ? 1 - static_cast<std::ptrdiff_t>(axis.size) : 1;
    for (std::size_t operand = 0; operand < max_operands; ++operand) offsets_[operand] += moves * axis.strides[operand];
    if (!carries) return true;
    axis.position = 0;
  }
  return false;
}

RowWalk::Axis RowWalk::take_dense_axis(std::size_t operand) {
  const auto found = std::ranges::find_if(outer_, [&](const Axis& axis) { return axis.strides[operand] == 1; });
  if (found == outer_.end()) return {};
  const Axis axis = *found;
  outer_.erase(found);
  return axis;
}

void copy_strided(Dims shape, std::size_t element_size, std::span<const std::byte> source, const View& from,
                  std::span<std::byte> target, const View& to) {
  if (is_empty(shape)) return;
  RowWalk walk(shape, {from.strides, to.strides});
  const std::byte* first_source = &source[static_cast<std::size_t>(from.first) * element_size];
  std::byte* first_target = &target[static_cast<std::size_t>(to.first) * element_size];
  switch (element_size) {
    case 1: return copy_rows<1>(walk, first_source, first_target);
    case 2: return copy_rows<2>(walk, first_source, first_target);
    case 4: return copy_rows<4>(walk, first_source, first_target);
    case 8: return copy_rows<8>(walk, first_source, first_target);
    default: return copy_rows<16>(walk, first_source, first_target);
  }
}

}  // namespace tl::kernels
