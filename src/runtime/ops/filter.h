// Convolutions and matrix products of every type, on the best kernel that their operands allow.
#pragma once

#include <cstdint>
#include <memory>

#include "core/tensor.h"
#include "kernels/convolution.h"
#include "program/primitives/common.h"

namespace tl::runtime {

// Up to here, float32 counts without gaps.
inline constexpr double exact_floats = 0x1p24;

// As prim::Conv has them. A matrix is a filter with no spatial axis.
struct FilterOperands {
  const Tensor& x;
  const Tensor& weights;
  const Tensor* bias = nullptr;
  const Tensor* zero_point = nullptr;
  const Tensor* weight_zero_point = nullptr;
  std::int64_t groups = 1;
};

struct FilterUse {
  TensorType result;  // Any shape with the right number of elements.
  prim::Overflow overflow = prim::Overflow::wrap;
  bool is_plain = false;
};

// It packs the weights each time. A plan does that once, for the steps whose shapes and weights it knows.
Tensor filtered(const kernels::Window& window, const FilterOperands& operands, const FilterUse& use);

struct Centered {
  Tensor tensor;
  double largest = 0;  // The largest magnitude, even where the tensor's type does not hold it.
};

// x less its zero point, which has one element or one for each position along the first axis.
Centered centered(const Tensor& x, const Tensor* zero_point, DType dtype);
// One for each output. Without a bias it is 0.
Tensor bias_for(const Tensor* bias, std::size_t outputs, DType dtype);
// Whether the weights are finite, and stay so when they are scaled or added up.
bool are_moderate(std::span<const float> weights);
bool is_depthwise(const Tensor& weights, std::size_t groups);

// The weights are centered int16. Channels that do not mix have no pairs to offer, so a depthwise convolution whose
// sums are exact in floats should use those; its results then are floats.
std::unique_ptr<kernels::Producer> integer_convolution(const kernels::Image& image, const Tensor& weights,
                                                       const Tensor* bias, std::size_t groups, bool uses_floats);

}  // namespace tl::runtime
