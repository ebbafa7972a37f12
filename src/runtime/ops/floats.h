// For the detection primitives, which compute in float32 whatever their operands' type.
#pragma once

#include <span>

#include "runtime/ops/convert.h"

namespace tl::runtime {

// It must not outlive the tensor.
class Floats {
 public:
  explicit Floats(const Tensor& tensor) : data_(tensor, DType::float32) {}

  std::size_t dim(std::size_t axis) const { return static_cast<std::size_t>(data_.tensor().shape()[axis]); }
  std::span<const float> all() const { return data_.elements<float>(); }
  float operator[](std::size_t index) const { return all()[index]; }
  // With the elements cut into rows of that length.
  std::span<const float> row(std::size_t index, std::size_t length) const {
    return all().subspan(index * length, length);
  }

 private:
  InType data_;
};

}  // namespace tl::runtime
