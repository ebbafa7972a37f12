#include "core/quantization.h"

#include <utility>

#include "core/error.h"

namespace tl {

Tensor dequantized(const Model& model, const Quantization& quantization, const Tensor& stored) {
  const auto scales = model[quantization.scales];
  const auto zero_points = model[quantization.zero_points];
  const auto offsets = model[quantization.offsets];
  if (scales.empty()) return stored.converted(DType::float32);

  const Dims dims = stored.shape();
  std::size_t run_length = stored.size();
  if (scales.size() > 1) {
    const auto axis = static_cast<std::size_t>(quantization.axis);
    if (axis >= dims.size() || std::cmp_not_equal(dims[axis], scales.size())) {
      fail_invalid(scales.size(), " scales do not fit axis ", quantization.axis, " of ", shape_text(dims));
    }
    run_length = static_cast<std::size_t>(element_count(dims.subspan(axis + 1)));
  }
  Tensor result(DType::float32, stored.shape());
  const auto reals = result.elements<float>();
  for (std::size_t i = 0; i < reals.size(); ++i) {
    const std::size_t channel = i / run_length % scales.size();
    const double steps = stored.real_at(i) - static_cast<double>(zero_points[channel]);
    reals[i] = static_cast<float>(steps * scales[channel] + (offsets.empty() ? 0 : offsets[channel]));
  }
  return result;
}

}  // namespace tl
