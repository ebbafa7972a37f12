#include "io/transpose.h"

#include <algorithm>
#include <utility>

namespace tl {

Shape transposed(Dims dims, std::span<const std::size_t> order) {
  Shape shape(order.size());
  std::ranges::transform(order, shape.begin(), [&](std::size_t axis) { return dims[axis]; });
  return shape;
}

Tensor transposed(const Tensor& tensor, std::span<const std::size_t> order) {
  const Dims dims = tensor.shape();
  Tensor result(tensor.dtype(), transposed(dims, order));
  const std::size_t width = element_size(tensor.dtype());
  Shape strides(dims.size());
  for (std::size_t axis = 0; axis < dims.size(); ++axis) strides[axis] = element_count(dims.subspan(axis + 1));
  strides = transposed(strides, order);

  const bool holds_strings = tensor.dtype() == DType::string;
  std::vector<std::string> strings;
  Shape position(dims.size());
  const std::byte* from = tensor.bytes().data();
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < result.size(); ++i) {
    const auto index = static_cast<std::size_t>(offset);
    if (holds_strings) {
      strings.push_back(tensor.strings()[index]);
    } else {
      std::copy_n(from + index * width, width, result.bytes().data() + i * width);
    }
    for (std::size_t axis = dims.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++position[axis] < result.shape()[axis]) break;
      offset -= strides[axis] * position[axis];
      position[axis] = 0;
    }
  }
  if (holds_strings) return Tensor::of_strings(result.shape(), std::move(strings));
  return result;
}

}  // namespace tl
