// The operands as a shape rule sees them. Each check passes where too little is known to tell.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "program/shape_rules.h"

namespace tl::rules {

using Types = std::vector<TensorType>;
using MaybeShape = std::optional<Shape>;
using MaybeInteger = std::optional<std::int64_t>;
using MaybeIntegers = std::vector<MaybeInteger>;

enum class Elements : std::uint8_t { any, boolean, integer, integer_or_boolean, real, number, number_or_boolean };

class Operands {
 public:
  explicit Operands(std::span<const OperandFacts> facts) : facts_(facts) {}

  std::size_t size() const { return facts_.size(); }
  bool has(std::size_t index) const { return index < facts_.size() && facts_[index].type != nullptr; }
  const TensorType& type(std::size_t index) const;
  const MaybeShape& shape(std::size_t index) const { return type(index).shape; }
  DType dtype(std::size_t index, Elements allowed = Elements::any) const;
  // The one type that those of first..last that are there have.
  DType shared_dtype(std::size_t first, std::size_t last, Elements allowed) const;
  MaybeShape broadcast_shape() const;

  // `what` names the operand in a message.
  Shape dims(std::size_t index, std::size_t rank, std::string_view what) const;
  // Checks it against `expected`, and gives what the two know together.
  Shape matching(std::size_t index, Shape expected, std::string_view what) const;
  // These two pass an operand that is left out.
  void require_one_element(std::size_t index, Elements allowed, std::string_view what) const;
  void require_one_or(std::size_t index, std::int64_t count, std::string_view what) const;

  bool is_known(std::size_t index, std::size_t element) const;
  const Tensor& elements(std::size_t index) const { return *facts_[index].elements; }
  MaybeInteger integer(std::size_t index, std::string_view what) const;
  // Nothing if not even the length is known.
  std::optional<MaybeIntegers> list(std::size_t index, std::string_view what) const;
  MaybeIntegers list(std::size_t index, std::size_t count, std::string_view what) const;

 private:
  std::span<const OperandFacts> facts_;
};

// Sizes that may be unknown_dim.
std::int64_t merged(std::int64_t a, std::int64_t b, std::string_view what);
std::int64_t product(std::int64_t a, std::int64_t b);
std::int64_t sum(std::int64_t a, std::int64_t b);
// unknown_dim if a dimension is.
std::int64_t count_of(const MaybeShape& shape);

// As an index into the shape.
std::size_t checked_axis(std::int64_t axis, const Shape& shape);
void require_distinct_axes(const prim::Integers& axes, const Shape& shape);
void require_positive(std::int64_t value, std::string_view what);

}  // namespace tl::rules
