// The primitives that only move elements, as lists of strided copies.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/strided.h"
#include "program/shape_rules.h"

namespace tl::runtime {

struct Copy {
  std::size_t operand;
  Shape shape;
  kernels::View from;
  kernels::View to;
};

struct Copies {
  std::vector<Copy> parts;  // A later one may overwrite an earlier.
  bool starts_from_zeros = false;
};

// For Transpose, Slice, Concat, Broadcast, Tile and a Pad with a constant. It reads the operands that decide shapes.
std::optional<Copies> copies_of(const Primitive& primitive, std::span<const OperandFacts> operands,
                                const Shape& result);

}  // namespace tl::runtime
