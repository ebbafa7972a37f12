// A tensor's elements as the real numbers that they stand for, and the way back.
#pragma once

#include <optional>

#include "core/model.h"

namespace tl::compare {

// A tensor with what its model says of it. Both must outlive whatever is made from it.
struct Operand {
  const Model& model;
  ValueId value;  // None to take the elements as they are stored.
  const Tensor& tensor;

  bool has_scales() const { return value && is_integer(tensor.dtype()) && !model[value].quantization.scales.empty(); }
  // Narrow integers with no stated scale, which may well count steps of one that only their graph knows.
  bool is_bare() const { return is_integer(tensor.dtype()) && bits_of(tensor.dtype()) <= 16 && !has_scales(); }
};

struct Moments {
  double mean = 0;
  double deviation = 0;
};

class Reals {
 public:
  explicit Reals(const Operand& operand, bool applies_scales = true);
  Reals(const Reals&) = delete;
  Reals& operator=(const Reals&) = delete;

  std::size_t size() const { return operand_.tensor.size(); }
  double operator[](std::size_t index) const {
    return (floats_ != nullptr ? floats_[index] : other_at(index)) * gain_ + offset_;
  }
  // The distance between neighbouring values that can be stored; 0 for reals.
  double step() const;
  // Of the finite elements.
  Moments moments() const;

  // From here on each element reads as element * gain + offset.
  void rescale(double gain, double offset);
  // Stores the nearest that the type holds, in a tensor of this one's type and shape.
  void store(Tensor& destination, std::size_t index, double real) const;

 private:
  double other_at(std::size_t index) const;

  Operand operand_;
  std::optional<Tensor> dequantized_;
  const float* floats_ = nullptr;
  std::size_t channel_length_ = 1;
  double gain_ = 1;
  double offset_ = 0;
};

}  // namespace tl::compare
