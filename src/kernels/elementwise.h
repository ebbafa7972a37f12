// The float32 arithmetic that networks do on whole activations.
#pragma once

#include <cstdint>
#include <span>

#include "core/shape.h"
#include "kernels/bounds.h"

namespace tl::kernels {

// The minimum and the maximum are NaN if either operand is.
enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, minimum, maximum };

struct FloatOperand {
  std::span<const float> elements;
  Dims shape;
};

// Both operands are broadcast to `shape`. The output may be an operand that has that shape.
void combine(Arithmetic arithmetic, FloatOperand a, FloatOperand b, Dims shape, Bounds<float> bounds,
             std::span<float> output);

// NaN stays NaN. The output may be the input.
void clamp_each(std::span<const float> input, Bounds<float> bounds, std::span<float> output);

}  // namespace tl::kernels
