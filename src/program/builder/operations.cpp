// The short forms of the common primitives.
#include <algorithm>
#include <numeric>

#include "program/builder.h"
#include "program/shape_rules.h"

namespace tl {
namespace {

Var variable_of(Builder& b, const Term& term, const Term& other) {
  return term.variable ? term.variable : b.scalar_like(other.variable, term.number);
}

// The rules take lists of any integer type, so these need no conversion.
Var operand_of(Builder& b, const IntegerList& values) {
  return values.variable && is_integer(b.dtype(values.variable)) ? values.variable : b.list(values);
}

}  // namespace

Var Builder::unary(prim::UnaryOp op, Var x, double alpha, double beta) {
  return emit(prim::Unary{.op = op, .alpha = alpha, .beta = beta}, {x});
}

Var Builder::binary(prim::BinaryOp op, Term a, Term b) {
  return emit(prim::Binary{.op = op}, {variable_of(*this, a, b), variable_of(*this, b, a)});
}

Var Builder::round(Var x, prim::Rounding rounding) {
  return emit(prim::Unary{.op = prim::UnaryOp::round, .rounding = rounding}, {x});
}

Var Builder::clamp(Var x, double low, double high) { return emit(prim::Clamp{.low = low, .high = high}, {x}); }

Var Builder::select(Var condition, Term if_true, Term if_false) {
  return emit(prim::Select{},
              {condition, variable_of(*this, if_true, if_false), variable_of(*this, if_false, if_true)});
}

Var Builder::convert(Var x, DType to) {
  if (dtype(x) == to) return x;
  if (to == DType::unknown) throw NotKnown("the type of an operand is not known");
  return emit(prim::Convert{.to = to}, {x});
}

Var Builder::shape_of(Var x) { return emit(prim::ShapeOf{}, {x}); }

Var Builder::sizes_of(Var x, const prim::Integers& axes) {
  const std::optional<Shape> shape = type(x).shape;
  if (shape) {
    Shape sizes;
    for (const std::int64_t index : axes) sizes.push_back((*shape)[static_cast<std::size_t>(axis(x, index))]);
    if (is_static(sizes)) return list(sizes);
  }
  return gather(shape_of(x), list(axes), 0);
}

Var Builder::reshape(Var x, const IntegerList& shape) {
  if (!shape.variable && is_static(shape.numbers) && type(x).shape == shape.numbers) return x;
  return emit(prim::Reshape{}, {x, operand_of(*this, shape)});
}

Var Builder::transpose(Var x, prim::Integers order) {
  for (std::int64_t& index : order) index = normalized_axis(index, std::ssize(order));
  return emit(prim::Transpose{std::move(order)}, {x});
}

Var Builder::move_axis(Var x, std::int64_t from, std::int64_t to) {
  prim::Integers order(dims(x).size());
  std::iota(order.begin(), order.end(), 0);
  order.erase(order.begin() + static_cast<std::ptrdiff_t>(axis(x, from)));
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(axis(x, to)), axis(x, from));
  return transpose(x, std::move(order));
}

Var Builder::slice(Var x, prim::Integers axes, const IntegerList& starts, const IntegerList& ends,
                   const IntegerList& steps) {
  for (std::int64_t& index : axes) index = axis(x, index);
  return emit(prim::Slice{std::move(axes)},
              {x, operand_of(*this, starts), operand_of(*this, ends), operand_of(*this, steps)});
}

Var Builder::slice(Var x, std::int64_t axis, std::int64_t start, std::int64_t end, std::int64_t step) {
  return slice(x, prim::Integers{axis}, {start}, {end}, {step});
}

Var Builder::concat(Vars parts, std::int64_t index) {
  if (parts.empty()) fail_invalid("there is nothing to concatenate");
  const prim::Concat concatenation{axis(parts.front(), index)};
  return parts.size() == 1 ? parts.front() : emit(concatenation, std::move(parts));
}

Var Builder::join_lists(const std::vector<IntegerList>& lists) {
  prim::Integers numbers;
  for (const IntegerList& values : lists) {
    const std::optional<Tensor> known = values.variable ? known_tensor(values.variable) : std::nullopt;
    if (values.variable && !known) {
      Vars parts;
      for (const IntegerList& part : lists) parts.push_back(list(part));
      return concat(std::move(parts), 0);
    }
    const prim::Integers more = known ? known->to_integers() : values.numbers;
    numbers.insert(numbers.end(), more.begin(), more.end());
  }
  return list(numbers);
}

Var Builder::pad(Var x, const IntegerList& before, const IntegerList& after, prim::PadMode mode, Var value) {
  return emit(prim::Pad{mode}, {x, operand_of(*this, before), operand_of(*this, after), value});
}

Var Builder::broadcast(Var x, const IntegerList& shape) {
  return emit(prim::Broadcast{}, {x, operand_of(*this, shape)});
}

Var Builder::gather(Var x, Var indices, std::int64_t index) {
  return emit(prim::Gather{.axis = axis(x, index)}, {x, indices});
}

Var Builder::iota(Var count) { return emit(prim::Range{}, {index(0), convert(count, DType::int64), index(1)}); }

Var Builder::reduce(prim::ReduceOp op, Var x, prim::Integers axes, bool keep_dims) {
  for (std::int64_t& index : axes) index = axis(x, index);
  std::ranges::sort(axes);
  axes.erase(std::ranges::unique(axes).begin(), axes.end());
  return emit(prim::Reduce{.op = op, .axes = std::move(axes), .keep_dims = keep_dims}, {x});
}

Var Builder::softmax(Var x, std::int64_t index, bool is_log) {
  return emit(prim::Softmax{.axis = axis(x, index), .is_log = is_log}, {x});
}

}  // namespace tl
