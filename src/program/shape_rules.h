// One set of rules serves opening a file, where dimensions may be unknown, and running it, where none is.
#pragma once

#include <span>
#include <vector>

#include "core/tensor.h"
#include "program/primitive.h"

namespace tl {

// What is known of an operand.
struct OperandFacts {
  const TensorType* type = nullptr;               // Null for one that is left out.
  const Tensor* elements = nullptr;               // Looked at only where decides_shape says so.
  const std::vector<bool>* is_unknown = nullptr;  // For each element; null or empty if all are known.
};

// Whether the shape of a result depends on the elements of this operand.
bool decides_shape(const Primitive& primitive, std::size_t operand);

// The types of the results. Throws `invalid` for operands or parameters that the primitive does not take.
// Given static types and the elements that decide shapes, the results are static, but for the counts that NonZero,
// NonMaxSuppression and Unique find. Branch, While, ReadState and Unknown have no rule: their variables hold the types.
std::vector<TensorType> infer_types(const Primitive& primitive, std::span<const OperandFacts> operands);

// Throws `invalid` if they do not broadcast.
Shape broadcast_shapes(Dims a, Dims b);

// Counts a negative axis from the end. Throws `invalid` for one that is out of range.
std::int64_t normalized_axis(std::int64_t axis, std::int64_t rank);

// The elements first, first + step, ... that a Slice takes from an axis.
struct SliceRange {
  std::int64_t first = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;
};
SliceRange slice_range(std::int64_t size, std::int64_t start, std::int64_t end, std::int64_t step);

}  // namespace tl
