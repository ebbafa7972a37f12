#include "program/shape_rules.h"

#include <algorithm>

#include "core/limits.h"
#include "program/rules/rules.h"

namespace tl {
namespace {

template <class... Kinds>
bool is_one_of(const Primitive& primitive) {
  return (std::holds_alternative<Kinds>(primitive) || ...);
}

rules::Types types_of(const Primitive& primitive, const rules::Operands& operands) {
  if (is_one_of<prim::Require>(primitive)) operands.dtype(0, rules::Elements::boolean);
  return std::visit(
      [&](const auto& kind) -> rules::Types {
        if constexpr (requires { rules::infer(kind, operands); }) return rules::infer(kind, operands);
        return {};
      },
      primitive);
}

}  // namespace

bool decides_shape(const Primitive& primitive, std::size_t operand) {
  using namespace prim;
  if (is_one_of<prim::Range>(primitive)) return true;
  if (is_one_of<Reshape, Broadcast, Tile, TopK, Resize>(primitive)) return operand == 1;
  if (is_one_of<Pad>(primitive)) return operand == 1 || operand == 2;
  return is_one_of<Slice, RationalResize>(primitive) && operand > 0;
}

std::vector<TensorType> infer_types(const Primitive& primitive, std::span<const OperandFacts> operands) {
  std::vector<TensorType> types = types_of(primitive, rules::Operands(operands));
  for (const TensorType& type : types) {
    if (type.shape && type.shape->size() > limits::rank) {
      fail_over_limit("a result has rank ", type.shape->size(), "; the limit is ", limits::rank);
    }
    rules::count_of(type.shape);  // Throws if the elements cannot be counted.
  }
  return types;
}

Shape broadcast_shapes(Dims a, Dims b) {
  const Dims shorter = a.size() < b.size() ? a : b;
  const Dims longer = a.size() < b.size() ? b : a;
  Shape result(longer.begin(), longer.end());
  for (std::size_t i = 0; i < shorter.size(); ++i) {
    std::int64_t& size = result[longer.size() - shorter.size() + i];
    const std::int64_t other = shorter[i];
    if (other == 1 || other == size) continue;
    if (size == 1 || size < 0) {
      size = other;
    } else if (other >= 0) {
      fail_invalid("the shapes ", shape_text(a), " and ", shape_text(b), " do not broadcast");
    }
  }
  return result;
}

std::int64_t normalized_axis(std::int64_t axis, std::int64_t rank) {
  if (axis < -rank || axis >= rank) fail_invalid("axis ", axis, " is out of range for rank ", rank);
  return axis < 0 ? axis + rank : axis;
}

SliceRange slice_range(std::int64_t size, std::int64_t start, std::int64_t end, std::int64_t step) {
  if (step == 0) fail_invalid("a slice has a step of 0");
  // A longer step takes the same one element, and this one cannot overflow.
  const std::int64_t longest = std::max<std::int64_t>(size, 1);
  step = std::clamp(step, -longest, longest);
  const std::int64_t shift = step < 0 ? -1 : 0;
  const auto bounded = [&](std::int64_t bound) {
    return std::clamp(bound < 0 ? bound + size : bound, shift, size + shift);
  };
  const std::int64_t first = bounded(start);
  const std::int64_t distance = step < 0 ? first - bounded(end) : bounded(end) - first;
  if (distance <= 0) return {.first = 0, .step = step, .count = 0};
  return {.first = first, .step = step, .count = (distance - 1) / std::abs(step) + 1};
}

}  // namespace tl
