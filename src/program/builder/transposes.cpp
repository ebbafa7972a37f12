// Moves a transpose past the steps that follow it, until it meets the one that undoes it. This is what lets a
// channels-first network run channels last from end to end.
#include <algorithm>

#include "program/builder/state.h"
#include "program/composite/axes.h"

namespace tl {
namespace {

using prim::Integers;

std::int64_t at(const Integers& order, std::int64_t axis) { return order[static_cast<std::size_t>(axis)]; }

Integers mapped(const Integers& order, Integers axes) {
  for (std::int64_t& axis : axes) axis = at(order, axis);
  return axes;
}

bool is_elementwise(const Primitive& primitive) {
  return std::holds_alternative<prim::Unary>(primitive) || std::holds_alternative<prim::Binary>(primitive) ||
         std::holds_alternative<prim::Clamp>(primitive) || std::holds_alternative<prim::Select>(primitive) ||
         std::holds_alternative<prim::Convert>(primitive) || std::holds_alternative<prim::Rescale>(primitive) ||
         std::holds_alternative<prim::FakeQuantize>(primitive);
}

// An operand that is broadcast against a transposed one, as it must be to meet that one's source.
Var untransposed(Builder& b, Var x, const Integers& order) {
  Shape shape = b.dims(x);
  if (known_element_count(shape) == 1) return x;
  if (shape.size() < order.size()) {
    x = b.reshape(x, b.join_lists({Integers(order.size() - shape.size(), 1), b.shape_of(x)}));
  }
  return b.transpose(x, inverse_of(order));
}

// The same step on the source of its first operand, for one that keeps the rank and names its axes.
Var on_source(Builder& b, Primitive primitive, Vars inputs, const Integers& order) {
  if (auto* concat = std::get_if<prim::Concat>(&primitive)) {
    concat->axis = at(order, concat->axis);
    for (std::size_t i = 1; i < inputs.size(); ++i) inputs[i] = b.transpose(inputs[i], inverse_of(order));
  } else if (auto* slice = std::get_if<prim::Slice>(&primitive)) {
    slice->axes = mapped(order, slice->axes);
  } else if (auto* resize = std::get_if<prim::Resize>(&primitive)) {
    resize->axes = mapped(order, resize->axes);
  } else if (auto* reduce = std::get_if<prim::Reduce>(&primitive); reduce != nullptr && reduce->keep_dims) {
    reduce->axes = mapped(order, reduce->axes);
    std::ranges::sort(reduce->axes);
  } else if (std::holds_alternative<prim::Pad>(primitive)) {
    for (const std::size_t i : {1U, 2U}) inputs[i] = b.gather(b.list(inputs[i]), b.list(inverse_of(order)), 0);
  } else {
    return {};
  }
  return b.emit(std::move(primitive), std::move(inputs));
}

}  // namespace

Var Builder::State::without_transposes(Builder& b, const Primitive& primitive, const Vars& inputs,
                                       const TensorType& result) const {
  const auto* transpose = std::get_if<prim::Transpose>(&primitive);
  if (transpose != nullptr && std::ranges::is_sorted(transpose->order) && type(inputs.front()).shape) {
    return inputs.front();
  }
  const bool is_any_operand = is_elementwise(primitive);
  for (std::size_t i = 0; i < inputs.size() && (i == 0 || is_any_operand); ++i) {
    const Instruction* made_by = inputs[i] ? producer(inputs[i]) : nullptr;
    const auto* earlier = made_by != nullptr ? std::get_if<prim::Transpose>(&made_by->primitive) : nullptr;
    if (earlier == nullptr) continue;
    const Integers order = earlier->order;
    Vars sources = inputs;
    sources[i] = made_by->inputs.front();
    if (!type(sources[i]).shape) continue;
    if (transpose != nullptr) return b.transpose(sources[i], mapped(order, transpose->order));
    // Weights are folded anyway, and it is no gain to transpose a large operand for the sake of a small one.
    if (notes[inputs[i].index].is_constant || (is_any_operand && type(inputs[i]).shape != result.shape)) continue;
    if (!is_any_operand) {
      const Var moved = on_source(b, primitive, std::move(sources), order);
      return moved ? b.transpose(moved, order) : Var{};
    }
    for (std::size_t other = 0; other < inputs.size(); ++other) {
      if (other != i) sources[other] = untransposed(b, inputs[other], order);
    }
    // Not by emit: the other operands may be transposes now, and would be moved back.
    auto types = infer_types(primitive, facts_of(sources));
    return b.transpose(b.state_->append(primitive, std::move(sources), std::move(types)).front(), order);
  }
  return {};
}

}  // namespace tl
