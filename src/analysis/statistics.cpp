#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace tl {
namespace {

template <class Visit>
void for_each_real(const Tensor& tensor, Visit visit) {
  if (tensor.dtype() == DType::float32) {
    for (const float value : tensor.elements<float>()) visit(value);
  } else {
    for (std::size_t i = 0; i < tensor.size(); ++i) visit(tensor.real_at(i));
  }
}

void choose_bins(Statistics& statistics, bool is_whole) {
  constexpr auto bins = static_cast<double>(Statistics::bins);
  // Divided first, since the range of two doubles may not be one.
  const double width = statistics.highest / bins - statistics.lowest / bins;
  if (is_whole) {
    const double values = statistics.highest - statistics.lowest + 1;
    statistics.bin_width = std::ceil(values / bins);
    statistics.bins_used = static_cast<std::uint32_t>(std::ceil(values / statistics.bin_width));
  } else {
    statistics.bin_width = width > 0 ? width : 1;
    statistics.bins_used = width > 0 ? Statistics::bins : 1;
  }
}

}  // namespace

Statistics statistics_of(const Tensor& tensor) {
  Statistics result;
  if (tensor.dtype() == DType::string) return result;
  double sum = 0;
  for_each_real(tensor, [&](double value) {
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? result.nans : result.infinities);
      return;
    }
    result.lowest = result.finite == 0 ? value : std::min(result.lowest, value);
    result.highest = result.finite == 0 ? value : std::max(result.highest, value);
    result.zeros += value == 0 ? 1 : 0;
    ++result.finite;
    sum += value;
  });
  if (result.finite == 0) return result;

  result.mean = sum / static_cast<double>(result.finite);
  choose_bins(result, is_integer(tensor.dtype()) || tensor.dtype() == DType::boolean);
  double squares = 0;
  for_each_real(tensor, [&](double value) {
    if (!std::isfinite(value)) return;
    squares += (value - result.mean) * (value - result.mean);
    const double bin = std::min((value - result.lowest) / result.bin_width, result.bins_used - 1.0);
    ++result.histogram[static_cast<std::size_t>(bin)];
  });
  result.deviation = std::sqrt(squares / static_cast<double>(result.finite));
  return result;
}

}  // namespace tl
