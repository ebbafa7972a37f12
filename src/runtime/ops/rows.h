// Operators that work along some axes move those to the end, and then work on whole rows.
#pragma once

#include "core/tensor.h"
#include "program/primitives/common.h"

namespace tl::runtime {

// It must not outlive the tensor.
class Rows {
 public:
  // The axes are ascending.
  Rows(const Tensor& x, const prim::Integers& axes);
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  const Tensor& tensor() const { return is_moved_ ? moved_ : original_; }
  std::size_t count() const { return count_; }
  std::size_t length() const { return length_; }

  // For rows along one axis: a tensor of as many rows, and then that tensor with its last axis back in place.
  Tensor make_result(DType dtype, std::size_t length) const;
  Tensor restored(Tensor result) const;

 private:
  const Tensor& original_;
  prim::Integers order_;
  bool is_moved_;
  Tensor moved_;
  std::size_t count_;
  std::size_t length_;
};

}  // namespace tl::runtime
