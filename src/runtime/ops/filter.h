// The weights of a convolution or matrix product, in the form that the best kernel for their type reads.
#pragma once

#include <cstdint>
#include <vector>

#include "core/tensor.h"
#include "kernels/bounds.h"
#include "kernels/packing.h"
#include "kernels/window.h"
#include "program/primitives/common.h"

namespace tl::runtime {

// As prim::Conv has them. A matrix is a filter with no spatial axis.
struct FilterOperands {
  const Tensor& weights;
  const Tensor* bias = nullptr;
  const Tensor* zero_point = nullptr;
  std::int64_t groups = 1;
};

struct FilterUse {
  TensorType result;  // Any shape with the right number of elements.
  const Tensor* input_zero_point = nullptr;
  prim::Overflow overflow = prim::Overflow::wrap;
  kernels::Bounds<float> bounds;  // For reals only.
};

class Filter {
 public:
  Filter(const FilterOperands& operands, bool plain_only);

  Tensor apply(const kernels::Window& window, const Tensor& x, const FilterUse& use) const;
  std::uint64_t byte_size() const;

 private:
  enum class Method : std::uint8_t { plain, floats, depthwise, pairs };

  void prepare_floats(const Tensor& weights);
  void prepare_integers();
  Tensor apply_to_floats(const kernels::Window& window, const Tensor& x, const FilterUse& use) const;
  Tensor apply_to_integers(const kernels::Window& window, const Tensor& x, const FilterUse& use) const;
  template <class Number>
  Tensor apply_plainly(const kernels::Window& window, const Tensor& x, const FilterUse& use) const;

  Method method_ = Method::plain;
  bool is_real_;
  std::size_t outputs_;
  std::size_t groups_;
  std::size_t group_inputs_;
  Tensor bias_;  // One float64 or int64 for each output.

  // Integers keep these beside their packed form, because only the input tells whether an int32 sum is safe.
  Tensor weights_;
  Tensor zero_point_;
  double largest_weight_sum_ = 0;
  double largest_bias_ = 0;

  kernels::PackedMatrix<float> floats_;
  kernels::PackedMatrix<kernels::Int16Pair> pairs_;
  Tensor depthwise_;
};

}  // namespace tl::runtime
