#include "analysis/compare/reals.h"

#include <algorithm>
#include <cmath>

#include "analysis/compare/hash.h"
#include "core/quantization.h"

namespace tl::compare {

Reals::Reals(const Operand& operand, bool applies_scales) : operand_(operand) {
  const Tensor& tensor = operand.tensor;
  if (applies_scales && operand.has_scales() && tensor.size() > 0) {
    const Quantization& quantization = operand.model[operand.value].quantization;
    dequantized_ = dequantized(operand.model, quantization, tensor);
    if (quantization.scales.count > 1) {
      const Dims inner = Dims(tensor.shape()).subspan(static_cast<std::size_t>(quantization.axis) + 1);
      channel_length_ = static_cast<std::size_t>(element_count(inner));
    }
  }
  const Tensor& source = dequantized_ ? *dequantized_ : tensor;
  if (source.dtype() == DType::float32) floats_ = source.elements<float>().data();
}

// A string stands for a number of its own, so that equal strings agree and others do not.
double Reals::other_at(std::size_t index) const {
  const Tensor& tensor = operand_.tensor;
  if (tensor.dtype() != DType::string) return tensor.real_at(index);
  return static_cast<double>(hash_of(tensor.strings()[index]) % 1'000'003);
}

double Reals::step() const {
  if (dequantized_) return std::ranges::max(operand_.model[operand_.model[operand_.value].quantization.scales]);
  return operand_.is_bare() || operand_.has_scales() ? gain_ : 0;
}

Moments Reals::moments() const {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const double real = (*this)[i];
    if (!std::isfinite(real)) continue;
    ++count;
    sum += real;
    squares += real * real;
  }
  if (count == 0) return {};
  const double mean = sum / count;
  return {mean, std::sqrt(std::max(0.0, squares / count - mean * mean))};
}

void Reals::rescale(double gain, double offset) {
  gain_ = gain;
  offset_ = offset;
}

void Reals::store(Tensor& destination, std::size_t index, double real) const {
  real = (real - offset_) / gain_;
  if (dequantized_) {
    const Model& model = operand_.model;
    const Quantization& quantization = model[operand_.value].quantization;
    const std::size_t channel = index / channel_length_ % quantization.scales.count;
    if (!quantization.offsets.empty()) real -= model[quantization.offsets][channel];
    real = real / model[quantization.scales][channel] + static_cast<double>(model[quantization.zero_points][channel]);
  }
  destination.set_real(index, is_integer(destination.dtype()) ? std::round(real) : real);
}

}  // namespace tl::compare
