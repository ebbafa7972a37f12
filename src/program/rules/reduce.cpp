#include <algorithm>

#include "program/rules/rules.h"

namespace tl::rules {
namespace {

TensorType along(std::int64_t axis, const Operands& operands, Elements allowed) {
  if (operands.shape(0)) checked_axis(axis, *operands.shape(0));
  return {operands.dtype(0, allowed), operands.shape(0)};
}

}  // namespace

Types infer(const prim::Reduce& reduce, const Operands& operands) {
  const bool is_logical = reduce.op == prim::ReduceOp::all || reduce.op == prim::ReduceOp::any;
  const DType dtype = operands.dtype(0, is_logical ? Elements::boolean : Elements::number);
  if (!operands.shape(0)) return {{dtype, std::nullopt}};
  const Shape& input = *operands.shape(0);
  require_distinct_axes(reduce.axes, input);
  Shape result;
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    if (!std::ranges::contains(reduce.axes, static_cast<std::int64_t>(axis))) {
      result.push_back(input[axis]);
    } else if (reduce.keep_dims) {
      result.push_back(1);
    }
  }
  return {{dtype, result}};
}

Types infer(const prim::ArgReduce& reduce, const Operands& operands) {
  MaybeShape shape = along(reduce.axis, operands, Elements::number).shape;
  if (shape) {
    const auto axis = shape->begin() + static_cast<std::ptrdiff_t>(reduce.axis);
    if (*axis == 0) fail_invalid("an empty axis has no largest or smallest element");
    shape->erase(axis);
  }
  return {{DType::int64, shape}};
}

Types infer(const prim::CumulativeSum& scan, const Operands& operands) {
  return {along(scan.axis, operands, Elements::number)};
}

Types infer(const prim::TopK& top, const Operands& operands) {
  TensorType values = along(top.axis, operands, Elements::number);
  const MaybeInteger k = operands.integer(1, "k");
  if (k && *k < 0) fail_invalid("k is ", *k, ", but must not be negative");
  if (values.shape) {
    std::int64_t& size = (*values.shape)[static_cast<std::size_t>(top.axis)];
    size = std::min(size, k.value_or(unknown_dim));
  }
  return {values, {DType::int64, values.shape}};
}

Types infer(const prim::Softmax& softmax, const Operands& operands) {
  return {along(softmax.axis, operands, Elements::real)};
}

}  // namespace tl::rules
