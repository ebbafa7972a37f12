#include "runtime/ops/rows.h"

#include <algorithm>

#include "program/composite/axes.h"
#include "runtime/ops/arrange.h"

namespace tl::runtime {

Rows::Rows(const Tensor& x, const prim::Integers& axes) : original_(x) {
  for (std::int64_t axis = 0; axis < std::ssize(x.shape()); ++axis) {
    if (!std::ranges::binary_search(axes, axis)) order_.push_back(axis);
  }
  const std::size_t others = order_.size();
  order_.insert(order_.end(), axes.begin(), axes.end());
  is_moved_ = !std::ranges::is_sorted(order_);
  if (is_moved_) moved_ = transposed(x, order_);
  count_ = size_of_axes(tensor().shape(), 0, others);
  length_ = size_of_axes(tensor().shape(), others, order_.size());
}

Tensor Rows::make_result(DType dtype, std::size_t length) const {
  Shape shape = tensor().shape();
  shape.back() = static_cast<std::int64_t>(length);
  return {dtype, std::move(shape)};
}

Tensor Rows::restored(Tensor result) const {
  if (!is_moved_) return result;
  return transposed(result, inverse_of(order_));
}

}  // namespace tl::runtime
