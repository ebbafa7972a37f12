// Ways to move elements that several operators share. They take elements of every numeric type.
#pragma once

#include <span>

#include "core/tensor.h"
#include "kernels/strided.h"
#include "program/primitives/common.h"

namespace tl::runtime {

// The product of some axes of a tensor that is in memory. If the tensor is empty, the others may be huge, and then the
// result means nothing.
std::size_t size_of_axes(Dims shape, std::size_t first, std::size_t end);

// A tensor seen as [outer, length, inner] around one axis.
struct AroundAxis {
  AroundAxis(Dims shape, std::size_t axis)
      : outer(size_of_axes(shape, 0, axis)),
        length(static_cast<std::size_t>(shape[axis])),
        inner(size_of_axes(shape, axis + 1, shape.size())) {}

  std::size_t outer;
  std::size_t length;
  std::size_t inner;
};

Tensor viewed(const Tensor& x, Shape shape, const kernels::View& view);
// Copies all of `part` into a view of `target`.
void place(const Tensor& part, Tensor& target, const kernels::View& view);
Tensor broadcast_to(const Tensor& x, Shape shape);
Tensor transposed(const Tensor& x, const prim::Integers& order);
// Throws `invalid` unless the parts differ along that axis only.
Tensor concatenated(std::span<const Tensor* const> parts, std::size_t axis);

// Stands for a slice of zeros in a list of places.
inline constexpr std::int64_t nowhere = -1;

// Slice i of the result is slice places[i] of x, where x is cut into slices of `length` elements.
void copy_slices(const Tensor& x, std::span<const std::int64_t> places, std::size_t length, Tensor& result,
                 std::size_t first_slice = 0);
// result[..., i, ...] = x[..., places[i], ...]
Tensor picked(const Tensor& x, std::size_t axis, std::span<const std::int64_t> places);
// The order in which to take a shape to another, axis by axis, so that nothing between is larger than both.
std::vector<std::size_t> shrinking_axes_first(Dims from, Dims to);

}  // namespace tl::runtime
