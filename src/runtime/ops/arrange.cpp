#include "runtime/ops/arrange.h"

#include <cstring>

#include "core/error.h"

namespace tl::runtime {

using kernels::dense_strides;

std::size_t size_of_axes(Dims shape, std::size_t first, std::size_t end) {
  std::size_t size = 1;
  for (std::size_t axis = first; axis < end; ++axis) size *= static_cast<std::size_t>(shape[axis]);
  return size;
}

Tensor viewed(const Tensor& x, Shape shape, const kernels::View& view) {
  Tensor result(x.dtype(), std::move(shape));
  kernels::copy_strided(result.shape(), element_size(x.dtype()), x.bytes(), view, result.bytes(),
                        {dense_strides(result.shape())});
  return result;
}

void place(const Tensor& part, Tensor& target, const kernels::View& view) {
  kernels::copy_strided(part.shape(), element_size(part.dtype()), part.bytes(), {dense_strides(part.shape())},
                        target.bytes(), view);
}

Tensor broadcast_to(const Tensor& x, Shape shape) {
  const kernels::View view{kernels::broadcast_strides(x.shape(), shape.size())};
  return viewed(x, std::move(shape), view);
}

Tensor transposed(const Tensor& x, const prim::Integers& order) {
  Shape shape;
  for (const std::int64_t axis : order) shape.push_back(x.shape()[static_cast<std::size_t>(axis)]);
  return viewed(x, std::move(shape), {kernels::transposed_strides(x.shape(), order)});
}

Tensor concatenated(std::span<const Tensor* const> parts, std::size_t axis) {
  const Tensor& first = *parts.front();
  const auto without_length = [&](const Tensor& part) {
    TensorType type = part.type();
    if (axis >= type.shape->size()) fail_invalid(type_text(type), " has no axis ", axis, " to be joined along");
    (*type.shape)[axis] = 0;
    return type;
  };
  const TensorType common = without_length(first);
  Shape shape = *common.shape;
  for (const Tensor* part : parts) {
    if (without_length(*part) != common) {
      fail_invalid(type_text(first.type()), " and ", type_text(part->type()), " cannot be joined along axis ", axis);
    }
    shape[axis] = checked_add(shape[axis], part->shape()[axis]);
  }
  Tensor result(first.dtype(), shape);
  kernels::View view{dense_strides(shape)};
  for (const Tensor* part : parts) {
    place(*part, result, view);
    view.first += part->shape()[axis] * view.strides[axis];
  }
  return result;
}

void copy_slices(const Tensor& x, std::span<const std::int64_t> places, std::size_t length, Tensor& result,
                 std::size_t first_slice) {
  const std::size_t bytes = length * element_size(x.dtype());
  const std::byte* source = x.bytes().data();
  std::byte* target = result.bytes().data() + first_slice * bytes;
  for (const std::int64_t slice : places) {
    if (slice != nowhere) std::memcpy(target, source + static_cast<std::size_t>(slice) * bytes, bytes);
    target += bytes;
  }
}

std::vector<std::size_t> shrinking_axes_first(Dims from, Dims to) {
  std::vector<std::size_t> axes;
  for (const bool shrinks : {true, false}) {
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
      if ((to[axis] < from[axis]) == shrinks) axes.push_back(axis);
    }
  }
  return axes;
}

Tensor picked(const Tensor& x, std::size_t axis, std::span<const std::int64_t> places) {
  Shape shape = x.shape();
  shape[axis] = std::ssize(places);
  Tensor result(x.dtype(), shape);
  if (result.size() == 0) return result;
  const AroundAxis around(x.shape(), axis);
  std::vector<std::int64_t> slices(places.begin(), places.end());
  for (std::size_t outer = 0; outer < around.outer; ++outer) {
    copy_slices(x, slices, around.inner, result, outer * slices.size());
    for (std::int64_t& slice : slices) slice += slice == nowhere ? 0 : x.shape()[axis];
  }
  return result;
}

}  // namespace tl::runtime
