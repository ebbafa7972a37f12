// The sizes that stand in for those that a model leaves open, where nobody has given any.
#pragma once

#include <algorithm>

#include "core/model.h"

namespace tl {

// An annotation of a value: for each axis, the least size that the file allows.
inline constexpr std::string_view least_shape_annotation = "least shape";

// `shape` is the value's, as far as it is known. Each unknown size becomes its lower bound, and at least 1.
inline Shape example_shape(const Model& model, ValueId value, Shape shape) {
  const Attributes annotations = model[model[value].annotations];
  const Literal* least = find_attribute(annotations, least_shape_annotation);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != unknown_dim) continue;
    shape[axis] =
        least != nullptr && axis < least->items.size() ? std::max<std::int64_t>(least->items[axis].integer, 1) : 1;
  }
  return shape;
}

}  // namespace tl
