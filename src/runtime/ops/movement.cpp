#include "program/shape_rules.h"
#include "runtime/ops/arrange.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using kernels::dense_strides;

Tensor pad_with_value(const Call& call, const prim::Integers& before) {
  const Tensor& x = call[0];
  const Shape& shape = call.shape();
  const Tensor* value = call.optional(3);
  Tensor result = value ? viewed(*value, shape, {kernels::Strides(shape.size())}) : zeros(call.type());
  Shape overlap(shape.size());
  kernels::View from{dense_strides(x.shape())};
  kernels::View to{dense_strides(shape)};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (before[axis] >= shape[axis] || before[axis] <= -x.shape()[axis]) return result;
    const std::int64_t cropped = std::max<std::int64_t>(-before[axis], 0);
    const std::int64_t added = std::max<std::int64_t>(before[axis], 0);
    overlap[axis] = std::min(x.shape()[axis] - cropped, shape[axis] - added);
    from.first += cropped * from.strides[axis];
    to.first += added * to.strides[axis];
  }
  kernels::copy_strided(overlap, element_size(x.dtype()), x.bytes(), from, result.bytes(), to);
  return result;
}

// The cell of an axis that a position before or after it repeats.
std::int64_t repeated_cell(prim::PadMode mode, std::int64_t position, std::int64_t size) {
  if (mode == prim::PadMode::edge) return std::clamp<std::int64_t>(position, 0, size - 1);
  const std::int64_t border = mode == prim::PadMode::symmetric ? 1 : 0;
  const std::int64_t period = std::max<std::int64_t>(2 * (size - 1 + border), 1);
  const std::int64_t phase = (position % period + period) % period;
  return phase < size ? phase : period - border - phase;
}

}  // namespace

Tensor evaluate(const prim::ShapeOf& /*shape_of*/, const Call& call) {
  return Tensor::of_integers(DType::int64, call.shape(), call[0].shape());
}

Tensor evaluate(const prim::Reshape& /*reshape*/, const Call& call) {
  Tensor result = take(call.operands[0]);
  result.reshape(call.shape());
  return result;
}

Tensor evaluate(const prim::Transpose& transpose, const Call& call) { return transposed(call[0], transpose.order); }

Tensor evaluate(const prim::Slice& slice, const Call& call) {
  const Tensor& x = call[0];
  kernels::View view{dense_strides(x.shape())};
  for (std::size_t i = 0; i < slice.axes.size(); ++i) {
    const auto axis = static_cast<std::size_t>(slice.axes[i]);
    const SliceRange range =
        slice_range(x.shape()[axis], call[1].integer_at(i), call[2].integer_at(i), call[3].integer_at(i));
    view.first += range.first * view.strides[axis];
    view.strides[axis] *= range.count > 1 ? range.step : 0;
  }
  return viewed(x, call.shape(), view);
}

Tensor evaluate(const prim::Concat& concat, const Call& call) {
  std::vector<const Tensor*> parts;
  for (const Held& part : call.operands) parts.push_back(&part->tensor);
  return concatenated(parts, static_cast<std::size_t>(concat.axis));
}

Tensor evaluate(const prim::Pad& pad, const Call& call) {
  const prim::Integers before = call[1].to_integers();
  if (pad.mode == prim::PadMode::constant) return pad_with_value(call, before);
  Tensor result = take(call.operands[0]);
  for (std::size_t axis = 0; axis < before.size(); ++axis) {
    const std::int64_t size = result.shape()[axis];
    if (before[axis] == 0 && size == call.shape()[axis]) continue;
    prim::Integers cells(static_cast<std::size_t>(call.shape()[axis]));
    std::int64_t position = checked_multiply(before[axis], -1);
    for (std::int64_t& cell : cells) {
      cell = repeated_cell(pad.mode, position, size);
      position = wrapping_add(position, 1);
    }
    result = picked(result, axis, cells);
  }
  return result;
}

Tensor evaluate(const prim::Broadcast& /*broadcast*/, const Call& call) { return broadcast_to(call[0], call.shape()); }

Tensor evaluate(const prim::Tile& /*tile*/, const Call& call) {
  const Tensor& x = call[0];
  const kernels::Strides strides = dense_strides(x.shape());
  Shape shape;
  kernels::View view;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    shape.insert(shape.end(), {call[1].integer_at(axis), x.shape()[axis]});
    view.strides.insert(view.strides.end(), {0, strides[axis]});
  }
  Tensor result = viewed(x, shape, view);
  result.reshape(call.shape());
  return result;
}

Tensor evaluate(const prim::Range& /*range*/, const Call& call) {
  Tensor result = zeros(call.type());
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (is_real(result.dtype())) {
      result.set_real(i, call[0].real_at(0) + static_cast<double>(i) * call[2].real_at(0));
    } else {
      const Integer offset = wrapping_multiply(static_cast<Integer>(i), call[2].integer_at(0));
      result.set_integer(i, wrapping_add(call[0].integer_at(0), offset));
    }
  }
  return result;
}

}  // namespace tl::runtime
