#include "analysis/compare/fingerprint.h"

#include <algorithm>
#include <cmath>

#include "analysis/compare/overlay.h"

namespace tl::compare {
namespace {

constexpr double unrelated = 2;
// Masks hold huge negative numbers, and faults make NaNs. Samples keep such a place as an ordinary large number.
constexpr double largest_sample = 1e18;

std::vector<float> samples_of(const Reals& reals, const Arrangement& arrangement) {
  std::vector<float> samples(sample_count(reals.size()));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double real = reals[arrangement.place_in_a(sample_place(i, reals.size()))];
    samples[i] =
        static_cast<float>(std::isnan(real) ? largest_sample : std::clamp(real, -largest_sample, largest_sample));
  }
  return samples;
}

Fingerprint fingerprint_of(const Operand& operand) {
  using enum Fingerprint::Numbers;
  const Tensor& tensor = operand.tensor;
  const Reals elements(operand);
  const Moments moments = elements.moments();
  const bool is_wide = is_integer(tensor.dtype()) && !operand.has_scales();
  const auto numbers = is_wide ? wide : reals;
  Fingerprint print{tensor.shape(), tensor.size(), tensor.dtype(), operand.is_bare() ? bare : numbers,
                    std::hypot(moments.mean, moments.deviation)};
  if (std::isnan(print.magnitude)) print.magnitude = largest_sample;
  print.samples[0] = samples_of(elements, {});
  if (const Arrangement moved = channels_to_last(tensor.shape()); moved.move != ChannelMove::none)
    print.samples[1] = samples_of(elements, moved);
  return print;
}

double distance_between(std::span<const float> a, std::span<const float> b, bool ignores_scale) {
  if (a.size() != b.size()) return unrelated;
  double sum_a = 0;
  double sum_b = 0;
  double noise = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum_a += a[i];
    sum_b += b[i];
    noise += (double{a[i]} - b[i]) * (double{a[i]} - b[i]);
  }
  if (noise == 0) return 0;
  const auto count = static_cast<double>(a.size());
  double spread_a = 0;
  double spread_b = 0;
  double product = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double from_a = a[i] - sum_a / count;
    const double from_b = b[i] - sum_b / count;
    spread_a += from_a * from_a;
    spread_b += from_b * from_b;
    product += from_a * from_b;
  }
  // A single number, or many of the same, has no deviation to measure by.
  if (spread_a == 0 && spread_b == 0) return std::abs(sum_a - sum_b) / std::max(std::abs(sum_a), std::abs(sum_b));
  if (spread_a == 0 || spread_b == 0) return unrelated;
  if (!ignores_scale) return std::sqrt(noise / std::max(spread_a, spread_b));
  return std::sqrt(std::max(0.0, 2 - 2 * product / std::sqrt(spread_a) / std::sqrt(spread_b)));
}

}  // namespace

Fingerprints fingerprints_of(const Flow& flow, const Runner& runner, const Tensors& given) {
  Fingerprints prints(flow.model.values().size());
  const auto take = [&](ValueId value, const Tensor& tensor) {
    if (flow.is_live(value)) prints[value.index] = fingerprint_of({flow.model, value, tensor});
  };
  runner.observe(take, given);
  for (const auto& [value, tensor] : given) take(value, tensor);
  return prints;
}

double distance_between(const Fingerprint& a, const Fingerprint& b) {
  using enum Fingerprint::Numbers;
  if (a.size != b.size) return unrelated;
  const bool is_either_bare = a.numbers == bare || b.numbers == bare;
  const bool is_stored_alike = a.numbers == b.numbers && a.dtype == b.dtype;
  const bool ignores_scale = is_either_bare && !is_stored_alike && a.numbers != wide && b.numbers != wide;
  double distance = distance_between(a.samples[0], b.samples[0], ignores_scale);
  if (a.size == 0) return distance;
  distance = std::min(distance, distance_between(a.samples[1], b.samples[0], ignores_scale));
  return std::min(distance, distance_between(a.samples[0], b.samples[1], ignores_scale));
}

}  // namespace tl::compare
