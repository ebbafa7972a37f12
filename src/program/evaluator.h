// Shape arithmetic without kernels: a few primitives on small tensors, of which only some elements may be known.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "program/shape_rules.h"

namespace tl {

inline constexpr std::int64_t most_evaluated_elements = 1024;

struct PartialTensor {
  Tensor tensor;
  std::vector<bool> is_unknown;  // Empty if every element is known.
};

bool is_small(const TensorType& type);
bool can_evaluate(const Primitive& primitive);

// The result and, but for ShapeOf, all operands are small. What the primitive leaves unpredictable stays unknown.
PartialTensor evaluate_small(const Primitive& primitive, std::span<const OperandFacts> operands,
                             const TensorType& result);

}  // namespace tl
