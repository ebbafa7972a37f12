#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/dtype.h"

namespace tl {

using Shape = std::vector<std::int64_t>;
using Dims = std::span<const std::int64_t>;

inline constexpr std::int64_t unknown_dim = -1;

// Whether every dimension is known.
bool is_static(Dims dims);

Shape without_ones(Dims dims);

// These throw `over_limit` where the result does not fit.
std::int64_t checked_add(std::int64_t a, std::int64_t b);
std::int64_t checked_multiply(std::int64_t a, std::int64_t b);

// Nothing if a dimension is unknown or the count does not fit 63 bits.
std::optional<std::int64_t> known_element_count(Dims dims);
// Throws `invalid` for an unknown dimension and `over_limit` for a count that does not fit.
std::int64_t element_count(Dims dims);

// "1×?×224", or "scalar".
std::string shape_text(Dims dims);

// What is known of a tensor without its elements.
struct TensorType {
  DType dtype = DType::unknown;
  std::optional<Shape> shape;  // Nothing where not even the rank is known.

  bool is_static() const { return shape && tl::is_static(*shape); }
  bool operator==(const TensorType&) const = default;
};

// "float32 1×?×224", "float32 scalar", or "float32" alone for an unknown rank.
std::string type_text(const TensorType& type);

// Whether one tensor could have both shapes.
bool are_compatible(Dims a, Dims b);

}  // namespace tl
