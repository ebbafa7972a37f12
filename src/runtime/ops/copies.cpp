#include "runtime/ops/copies.h"

#include <algorithm>

namespace tl::runtime {
namespace {

using kernels::dense_strides;
using kernels::View;
using Operands = std::span<const OperandFacts>;

const Shape& shape_of(const OperandFacts& operand) { return *operand.type->shape; }

Copy filling(const Shape& shape, View from, std::size_t operand = 0) {
  return {operand, shape, std::move(from), {dense_strides(shape)}};
}

Copy slice_copy(const prim::Slice& slice, Operands operands, const Shape& result) {
  const Shape& shape = shape_of(operands[0]);
  View view{dense_strides(shape)};
  for (std::size_t i = 0; i < slice.axes.size(); ++i) {
    const auto axis = static_cast<std::size_t>(slice.axes[i]);
    const auto bound = [&](std::size_t operand) { return operands[operand].elements->integer_at(i); };
    const SliceRange range = slice_range(shape[axis], bound(1), bound(2), bound(3));
    view.first += range.first * view.strides[axis];
    view.strides[axis] *= range.count > 1 ? range.step : 0;
  }
  return filling(result, std::move(view));
}

Copy tile_copy(Operands operands) {
  const kernels::Strides strides = dense_strides(shape_of(operands[0]));
  Shape shape;
  View view;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    shape.insert(shape.end(), {operands[1].elements->integer_at(axis), shape_of(operands[0])[axis]});
    view.strides.insert(view.strides.end(), {0, strides[axis]});
  }
  return filling(shape, std::move(view));
}

Copies concat_copies(std::size_t axis, Operands operands, const Shape& result) {
  Copies copies;
  View to{dense_strides(result)};
  for (const OperandFacts& operand : operands) {
    const Shape& shape = shape_of(operand);
    copies.parts.push_back({copies.parts.size(), shape, {dense_strides(shape)}, to});
    to.first += shape[axis] * to.strides[axis];
  }
  return copies;
}

Copies pad_copies(Operands operands, const Shape& result) {
  const Shape& shape = shape_of(operands[0]);
  const bool has_value = operands.size() > 3 && operands[3].type;
  const auto is_zero = [](const Tensor* value) {
    return value && std::ranges::all_of(value->bytes(), [](std::byte byte) { return byte == std::byte{0}; });
  };
  Copies copies{.starts_from_zeros = !has_value || is_zero(operands[3].elements)};
  if (!copies.starts_from_zeros) copies.parts.push_back(filling(result, {kernels::Strides(result.size())}, 3));
  Copy overlap{0, Shape(result.size()), {dense_strides(shape)}, {dense_strides(result)}};
  for (std::size_t axis = 0; axis < result.size(); ++axis) {
    const std::int64_t before = operands[1].elements->integer_at(axis);
    if (before >= result[axis] || before <= -shape[axis]) return copies;
    const std::int64_t cropped = std::max<std::int64_t>(-before, 0);
    const std::int64_t added = std::max<std::int64_t>(before, 0);
    overlap.shape[axis] = std::min(shape[axis] - cropped, result[axis] - added);
    overlap.from.first += cropped * overlap.from.strides[axis];
    overlap.to.first += added * overlap.to.strides[axis];
  }
  copies.parts.push_back(std::move(overlap));
  return copies;
}

}  // namespace

std::optional<Copies> copies_of(const Primitive& primitive, Operands operands, const Shape& result) {
  if (const auto* transpose = std::get_if<prim::Transpose>(&primitive)) {
    return Copies{{filling(result, {kernels::transposed_strides(shape_of(operands[0]), transpose->order)})}};
  }
  if (const auto* slice = std::get_if<prim::Slice>(&primitive)) return Copies{{slice_copy(*slice, operands, result)}};
  if (const auto* concat = std::get_if<prim::Concat>(&primitive)) {
    return concat_copies(static_cast<std::size_t>(concat->axis), operands, result);
  }
  if (const auto* pad = std::get_if<prim::Pad>(&primitive); pad && pad->mode == prim::PadMode::constant) {
    return pad_copies(operands, result);
  }
  if (std::holds_alternative<prim::Broadcast>(primitive)) {
    return Copies{{filling(result, {kernels::broadcast_strides(shape_of(operands[0]), result.size())})}};
  }
  if (std::holds_alternative<prim::Tile>(primitive)) return Copies{{tile_copy(operands)}};
  return std::nullopt;
}

}  // namespace tl::runtime
