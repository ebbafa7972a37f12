#pragma once

#include "core/tensor.h"
#include "program/primitives/elementwise.h"

namespace tl::runtime {

Tensor converted(const Tensor& x, const prim::Convert& convert);
// Without a copy where it has that type already.
Tensor converted(Tensor&& x, const prim::Convert& convert);

// A tensor in a given type, copied only if it has another. It must not outlive the original.
class InType {
 public:
  InType(const Tensor& x, DType dtype)
      : copy_(x.dtype() == dtype ? Tensor() : converted(x, {dtype})), tensor_(x.dtype() == dtype ? x : copy_) {}
  InType(const InType&) = delete;
  InType& operator=(const InType&) = delete;

  const Tensor& tensor() const { return tensor_; }
  template <class T>
  std::span<const T> elements() const {
    return tensor_.elements<T>();
  }

 private:
  Tensor copy_;
  const Tensor& tensor_;
};

// The type of the tensors that hold doubles or Integers.
template <class Number>
inline constexpr DType wide_type = std::is_same_v<Number, double> ? DType::float64 : DType::int64;

}  // namespace tl::runtime
