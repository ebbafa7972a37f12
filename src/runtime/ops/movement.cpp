#include "runtime/ops/arrange.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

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

Tensor evaluate(const prim::Pad& pad, const Call& call) {
  const prim::Integers before = call[1].to_integers();
  Tensor result = take(call.operands[0]);
  for (const std::size_t axis : shrinking_axes_first(result.shape(), call.shape())) {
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
