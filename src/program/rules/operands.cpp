#include "program/rules/operands.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/limits.h"

namespace tl::rules {
namespace {

bool admits(Elements allowed, DType dtype) {
  const bool is_boolean = dtype == DType::boolean;
  switch (allowed) {
    case Elements::any: return true;
    case Elements::boolean: return is_boolean;
    case Elements::integer: return is_integer(dtype);
    case Elements::integer_or_boolean: return is_integer(dtype) || is_boolean;
    case Elements::real: return is_real(dtype);
    case Elements::number: return is_integer(dtype) || is_real(dtype);
    case Elements::number_or_boolean: return is_integer(dtype) || is_real(dtype) || is_boolean;
  }
  return false;
}

}  // namespace

const TensorType& Operands::type(std::size_t index) const {
  if (!has(index)) fail_invalid("an operand is missing");
  return *facts_[index].type;
}

DType Operands::dtype(std::size_t index, Elements allowed) const {
  const DType dtype = type(index).dtype;
  if (dtype == DType::unknown || admits(allowed, dtype)) return dtype;
  if (dtype == DType::string || class_of(dtype) == DTypeClass::complex) {
    fail_unsupported("arithmetic on elements of type ", name_of(dtype), " is not supported");
  }
  constexpr std::array needed{"anything", "booleans", "integers",           "integers or booleans",
                              "reals",    "numbers",  "numbers or booleans"};
  fail_invalid("an operand is ", name_of(dtype), " where ", needed[std::to_underlying(allowed)], " are needed");
}

DType Operands::shared_dtype(std::size_t first, std::size_t last, Elements allowed) const {
  DType shared = dtype(first, allowed);
  for (std::size_t index = first + 1; index <= last; ++index) {
    const DType other = has(index) ? dtype(index, allowed) : DType::unknown;
    if (shared == DType::unknown) shared = other;
    if (other != DType::unknown && other != shared) {
      fail_invalid("operands of types ", name_of(shared), " and ", name_of(other), " do not go together");
    }
  }
  return shared;
}

MaybeShape Operands::broadcast_shape() const {
  Shape result;
  for (std::size_t index = 0; index < size(); ++index) {
    if (!shape(index)) return std::nullopt;
    result = broadcast_shapes(result, *shape(index));
  }
  return result;
}

Shape Operands::dims(std::size_t index, std::size_t rank, std::string_view what) const {
  const MaybeShape& known = shape(index);
  if (!known) return Shape(rank, unknown_dim);
  if (known->size() != rank) fail_invalid("the shape of ", what, " is ", shape_text(*known), ", not of rank ", rank);
  return *known;
}

Shape Operands::matching(std::size_t index, Shape expected, std::string_view what) const {
  const Shape actual = dims(index, expected.size(), what);
  if (!are_compatible(actual, expected)) {
    fail_invalid("the shape of ", what, " is ", shape_text(actual), ", not ", shape_text(expected));
  }
  for (std::size_t axis = 0; axis < expected.size(); ++axis) expected[axis] = std::max(expected[axis], actual[axis]);
  return expected;
}

void Operands::require_one_element(std::size_t index, Elements allowed, std::string_view what) const {
  if (!has(index)) return;
  dtype(index, allowed);
  require_one_or(index, 1, what);
}

void Operands::require_one_or(std::size_t index, std::int64_t count, std::string_view what) const {
  const std::int64_t actual = has(index) ? count_of(shape(index)) : unknown_dim;
  if (actual < 0 || count < 0 || actual == 1 || actual == count) return;
  fail_invalid(what, " has ", actual, " elements, not ", count);
}

bool Operands::is_known(std::size_t index, std::size_t element) const {
  const OperandFacts& facts = facts_[index];
  if (facts.elements == nullptr) return false;
  return facts.is_unknown == nullptr || facts.is_unknown->empty() || !(*facts.is_unknown)[element];
}

MaybeInteger Operands::integer(std::size_t index, std::string_view what) const {
  dtype(index, Elements::integer);
  require_one_or(index, 1, what);
  return is_known(index, 0) ? MaybeInteger(elements(index).integer_at(0)) : std::nullopt;
}

std::optional<MaybeIntegers> Operands::list(std::size_t index, std::string_view what) const {
  dtype(index, Elements::integer);
  const std::int64_t count = count_of(shape(index));
  if (count < 0) return std::nullopt;
  if (count > limits::rank) fail_over_limit(what, " has ", count, " entries; the limit on rank is ", limits::rank);
  MaybeIntegers values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_known(index, i)) values[i] = elements(index).integer_at(i);
  }
  return values;
}

MaybeIntegers Operands::list(std::size_t index, std::size_t count, std::string_view what) const {
  MaybeIntegers values = list(index, what).value_or(MaybeIntegers(count));
  if (values.size() != count) fail_invalid(what, " is of length ", values.size(), ", not ", count);
  return values;
}

std::int64_t merged(std::int64_t a, std::int64_t b, std::string_view what) {
  if (a >= 0 && b >= 0 && a != b) fail_invalid(what, " differ: ", a, " and ", b);
  return std::max(a, b);
}

std::int64_t product(std::int64_t a, std::int64_t b) { return a < 0 || b < 0 ? unknown_dim : checked_multiply(a, b); }

std::int64_t sum(std::int64_t a, std::int64_t b) { return a < 0 || b < 0 ? unknown_dim : checked_add(a, b); }

std::int64_t count_of(const MaybeShape& shape) {
  return shape && is_static(*shape) ? element_count(*shape) : unknown_dim;
}

std::size_t checked_axis(std::int64_t axis, const Shape& shape) {
  if (axis < 0 || axis >= std::ssize(shape)) fail_invalid("the shape ", shape_text(shape), " has no axis ", axis);
  return static_cast<std::size_t>(axis);
}

void require_distinct_axes(const prim::Integers& axes, const Shape& shape) {
  std::vector<bool> is_taken(shape.size());
  for (const std::int64_t axis : axes) {
    const std::size_t index = checked_axis(axis, shape);
    if (is_taken[index]) fail_invalid("axis ", axis, " is named twice");
    is_taken[index] = true;
  }
}

void require_positive(std::int64_t value, std::string_view what) {
  if (value < 1) fail_invalid(what, " is ", value, ", but must be positive");
}

}  // namespace tl::rules
