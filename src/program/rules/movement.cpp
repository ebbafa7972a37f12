#include <algorithm>
#include <cmath>
#include <utility>

#include "program/rules/rules.h"

namespace tl::rules {
namespace {

void append(Shape& shape, Dims dims) { shape.insert(shape.end(), dims.begin(), dims.end()); }

std::int64_t checked_size(MaybeInteger size) {
  if (size && *size < 0) fail_invalid("a size is ", *size, ", but must not be negative");
  return size.value_or(unknown_dim);
}

// The leading axes that a gather's data and indices share.
Shape batch_shape(std::int64_t batch_rank, std::size_t most, const Shape& data, const Shape& indices) {
  if (batch_rank < 0 || std::cmp_greater(batch_rank, std::min(most, indices.size()))) {
    fail_invalid(shape_text(data), " and ", shape_text(indices), " cannot share ", batch_rank, " batch axes here");
  }
  Shape batch;
  for (std::size_t axis = 0; std::cmp_less(axis, batch_rank); ++axis) {
    batch.push_back(merged(data[axis], indices[axis], "the batch sizes of the data and the indices"));
  }
  return batch;
}

void require_indices_inside(std::int64_t axis, const Operands& operands) {
  operands.dtype(1, Elements::integer);
  if (!operands.shape(0)) return;
  const Shape& data = *operands.shape(0);
  const Shape indices = operands.dims(1, data.size(), "the indices");
  const std::size_t indexed = checked_axis(axis, data);
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (i != indexed && data[i] >= 0 && indices[i] > data[i]) {
      fail_invalid("indices of shape ", shape_text(indices), " reach outside data of shape ", shape_text(data));
    }
  }
}

MaybeShape addressed_slices(std::int64_t batch_rank, const Operands& operands) {
  operands.dtype(1, Elements::integer);
  if (!operands.shape(0) || !operands.shape(1)) return std::nullopt;
  const Shape& data = *operands.shape(0);
  const Shape& indices = *operands.shape(1);
  if (indices.empty()) fail_invalid("the indices have no axis for the coordinates");
  Shape result = batch_shape(batch_rank, std::min(data.size(), indices.size() - 1), data, indices);
  if (indices.back() < 0) return std::nullopt;
  if (indices.back() > std::ssize(data) - batch_rank) {
    fail_invalid(indices.back(), " coordinates are too many for the shape ", shape_text(data));
  }
  append(result, Dims(indices).first(indices.size() - 1).subspan(result.size()));
  append(result, Dims(data).subspan(static_cast<std::size_t>(batch_rank + indices.back())));
  return result;
}

TensorType scattered(prim::ScatterOp op, const MaybeShape& updates, const Operands& operands) {
  const bool replaces = op == prim::ScatterOp::replace || op == prim::ScatterOp::replace_once;
  const DType dtype = operands.dtype(0, replaces ? Elements::any : Elements::number_or_boolean);
  const DType other = operands.dtype(2);
  if (dtype != other && dtype != DType::unknown && other != DType::unknown) {
    fail_invalid("updates of type ", name_of(other), " do not go into ", name_of(dtype));
  }
  if (updates) operands.matching(2, *updates, "the updates");
  return operands.type(0);
}

}  // namespace

Types infer(const prim::ShapeOf&, const Operands& operands) {
  const MaybeShape& shape = operands.shape(0);
  return {{DType::int64, Shape{shape ? std::ssize(*shape) : unknown_dim}}};
}

Types infer(const prim::Reshape& reshape, const Operands& operands) {
  const DType dtype = operands.dtype(0);
  const auto target = operands.list(1, "the new shape");
  if (!target) return {{dtype, std::nullopt}};
  const MaybeShape& input = operands.shape(0);
  // A copied axis is left out of both counts, so that the rest is found even where that axis is unknown or empty.
  MaybeShape old_sizes = input;
  Shape new_sizes;
  Shape result;
  std::optional<std::size_t> rest;
  bool copies_empty_axis = false;
  for (std::size_t axis = 0; axis < target->size(); ++axis) {
    const MaybeInteger entry = (*target)[axis];
    if (entry == -1) {
      if (rest) fail_invalid("the new shape has more than one -1");
      rest = axis;
      result.push_back(unknown_dim);
    } else if (entry == 0 && reshape.zero_copies) {
      result.push_back(input ? (*input)[checked_axis(static_cast<std::int64_t>(axis), *input)] : unknown_dim);
      copies_empty_axis |= result.back() == 0;
      if (input) (*old_sizes)[axis] = 1;
    } else {
      result.push_back(checked_size(entry));
      new_sizes.push_back(result.back());
    }
  }
  const std::int64_t old_count = count_of(old_sizes);
  const std::int64_t new_count = count_of(new_sizes);
  if (old_count < 0 || new_count < 0) return {{dtype, result}};
  const bool fits = rest && new_count > 0 ? old_count % new_count == 0 : old_count == new_count;
  if (!fits && !copies_empty_axis) fail_invalid(shape_text(*input), " cannot be reshaped to ", shape_text(result));
  if (rest) result[*rest] = new_count > 0 ? old_count / new_count : 0;
  return {{dtype, result}};
}

Types infer(const prim::Transpose& transpose, const Operands& operands) {
  const Shape input = operands.dims(0, transpose.order.size(), "the input");
  require_distinct_axes(transpose.order, input);
  Shape result;
  for (const std::int64_t axis : transpose.order) result.push_back(input[static_cast<std::size_t>(axis)]);
  return {{operands.dtype(0), result}};
}

Types infer(const prim::Slice& slice, const Operands& operands) {
  const MaybeIntegers starts = operands.list(1, slice.axes.size(), "the list of starts");
  const MaybeIntegers ends = operands.list(2, slice.axes.size(), "the list of ends");
  const MaybeIntegers steps = operands.list(3, slice.axes.size(), "the list of steps");
  TensorType result = operands.type(0);
  if (!result.shape) return {result};
  require_distinct_axes(slice.axes, *result.shape);
  for (std::size_t i = 0; i < slice.axes.size(); ++i) {
    std::int64_t& size = (*result.shape)[static_cast<std::size_t>(slice.axes[i])];
    const bool is_known = size >= 0 && starts[i] && ends[i] && steps[i];
    size = is_known ? slice_range(size, *starts[i], *ends[i], *steps[i]).count : unknown_dim;
  }
  return {result};
}

Types infer(const prim::Concat& concat, const Operands& operands) {
  operands.type(0);
  const DType dtype = operands.shared_dtype(0, operands.size() - 1, Elements::any);
  MaybeShape result;
  std::int64_t total = 0;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const MaybeShape& part = operands.shape(index);
    total = sum(total, part ? (*part)[checked_axis(concat.axis, *part)] : unknown_dim);
    if (!part) continue;
    result = result ? operands.matching(index, *result, "a part") : part;
    (*result)[static_cast<std::size_t>(concat.axis)] = unknown_dim;
  }
  if (result) (*result)[static_cast<std::size_t>(concat.axis)] = total;
  return {{dtype, result}};
}

Types infer(const prim::Pad& pad, const Operands& operands) {
  TensorType result = operands.type(0);
  operands.require_one_element(3, Elements::any, "the value to pad with");
  if (operands.has(3) && result.dtype != DType::unknown && operands.dtype(3) != DType::unknown &&
      operands.dtype(3) != result.dtype) {
    fail_invalid(name_of(result.dtype), " cannot be padded with ", name_of(operands.dtype(3)));
  }
  if (!result.shape) return {result};
  const MaybeIntegers before = operands.list(1, result.shape->size(), "the list of pads");
  const MaybeIntegers after = operands.list(2, result.shape->size(), "the list of pads");
  for (std::size_t axis = 0; axis < before.size(); ++axis) {
    std::int64_t& size = (*result.shape)[axis];
    if (size < 0 || !before[axis] || !after[axis]) {
      size = unknown_dim;
      continue;
    }
    const std::int64_t widest = std::max(*before[axis], *after[axis]);
    const bool has_too_few = pad.mode == prim::PadMode::reflect     ? widest >= size
                             : pad.mode == prim::PadMode::symmetric ? widest > size
                                                                    : pad.mode == prim::PadMode::edge && size == 0;
    if (widest > 0 && has_too_few)
      fail_invalid("an axis of size ", size, " has too few elements for a pad of ", widest);
    size = checked_size(checked_add(checked_add(size, *before[axis]), *after[axis]));
  }
  return {result};
}

Types infer(const prim::Broadcast&, const Operands& operands) {
  const auto target = operands.list(1, "the new shape");
  if (!target || !operands.shape(0)) return {{operands.dtype(0), std::nullopt}};
  Shape sizes;
  for (const MaybeInteger size : *target) sizes.push_back(checked_size(size));
  return {{operands.dtype(0), broadcast_shapes(*operands.shape(0), sizes)}};
}

Types infer(const prim::Tile&, const Operands& operands) {
  TensorType result = operands.type(0);
  if (!result.shape) return {result};
  const MaybeIntegers repeats = operands.list(1, result.shape->size(), "the list of repeats");
  for (std::size_t axis = 0; axis < repeats.size(); ++axis) {
    (*result.shape)[axis] = product((*result.shape)[axis], checked_size(repeats[axis]));
  }
  return {result};
}

Types infer(const prim::Range&, const Operands& operands) {
  const DType dtype = operands.shared_dtype(0, 2, Elements::number);
  bool is_known = true;
  for (std::size_t index = 0; index < 3; ++index) {
    operands.type(index);
    operands.require_one_or(index, 1, "a bound of the range");
    is_known = is_known && operands.is_known(index, 0);
  }
  if (!is_known) return {{dtype, Shape{unknown_dim}}};
  const Tensor& start = operands.elements(0);
  const Tensor& limit = operands.elements(1);
  const double span =
      is_real(dtype) ? limit.real_at(0) - start.real_at(0)
                     : static_cast<double>(checked_add(limit.integer_at(0), checked_multiply(start.integer_at(0), -1)));
  const double count = std::ceil(span / operands.elements(2).real_at(0));
  if (!std::isfinite(count)) fail_invalid("the range has no end");
  if (count > 0x1p53) fail_over_limit("the range has ", count, " elements");
  return {{dtype, Shape{static_cast<std::int64_t>(std::max(count, 0.0))}}};
}

Types infer(const prim::Gather& gather, const Operands& operands) {
  operands.dtype(1, Elements::integer);
  if (!operands.shape(0) || !operands.shape(1)) return {{operands.dtype(0), std::nullopt}};
  const Shape& data = *operands.shape(0);
  const Shape& indices = *operands.shape(1);
  const std::size_t axis = checked_axis(gather.axis, data);
  Shape result = batch_shape(gather.batch_rank, axis, data, indices);
  const std::size_t batch_rank = result.size();
  append(result, Dims(data).first(axis).subspan(batch_rank));
  append(result, Dims(indices).subspan(batch_rank));
  append(result, Dims(data).subspan(axis + 1));
  return {{operands.dtype(0), result}};
}

Types infer(const prim::GatherElements& gather, const Operands& operands) {
  require_indices_inside(gather.axis, operands);
  return {{operands.dtype(0), operands.shape(1)}};
}

Types infer(const prim::GatherNd& gather, const Operands& operands) {
  return {{operands.dtype(0), addressed_slices(gather.batch_rank, operands)}};
}

Types infer(const prim::ScatterElements& scatter, const Operands& operands) {
  require_indices_inside(scatter.axis, operands);
  return {scattered(scatter.op, operands.shape(1), operands)};
}

Types infer(const prim::ScatterNd& scatter, const Operands& operands) {
  return {scattered(scatter.op, addressed_slices(0, operands), operands)};
}

Types infer(const prim::NonZero&, const Operands& operands) {
  operands.dtype(0, Elements::number_or_boolean);
  const MaybeShape& shape = operands.shape(0);
  return {{DType::int64, Shape{shape ? std::ssize(*shape) : unknown_dim, unknown_dim}}};
}

}  // namespace tl::rules
