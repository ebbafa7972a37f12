#include "analysis/compare/overlay.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "analysis/compare/hash.h"

namespace tl::compare {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t most_samples = 256;

bool is_stored_alike(const Operand& a, const Operand& b) {
  return a.tensor.dtype() == b.tensor.dtype() && (a.is_bare() || b.is_bare());
}

bool can_lend_scale(const Operand& operand) {
  return is_real(operand.tensor.dtype()) || operand.has_scales() || operand.is_bare();
}

}  // namespace

std::size_t sample_count(std::size_t size) { return std::min(size, most_samples); }

std::size_t sample_place(std::size_t sample, std::size_t size) {
  return size <= most_samples ? sample : static_cast<std::size_t>(mixed(size, sample) % size);
}

double error_between(double a, double b) {
  if (std::isfinite(a) && std::isfinite(b)) return std::abs(a - b);
  return a == b || (std::isnan(a) && std::isnan(b)) ? 0 : infinity;
}

Overlay::Overlay(const Operand& a, const Operand& b, ChannelMove likely)
    : operand_a_(a), operand_b_(b), is_as_stored_(is_stored_alike(a, b)), a_(a, !is_as_stored_), b_(b, !is_as_stored_) {
  if (!is_as_stored_ && (a.is_bare() || b.is_bare()) && can_lend_scale(a) && can_lend_scale(b)) fit();
  // Unrelated tensors are about as far apart in every order, so another has to be clearly better than the likeliest.
  constexpr double clearly_better = 0.25;
  double least_error = infinity;
  bool is_likeliest = true;
  for (Arrangement& arrangement : arrangements_of(a.tensor.shape(), b.tensor.shape(), likely)) {
    const double error = sampled_error(arrangement);
    if (!is_likeliest && error >= least_error) continue;
    least_error = std::exchange(is_likeliest, false) ? error * clearly_better : error;
    arrangement_ = std::move(arrangement);
    if (error == 0) break;
  }
}

Overlay::Overlay(const Overlay& like, const Tensor& b)
    : operand_a_(like.operand_a_),
      operand_b_{like.operand_b_.model, like.operand_b_.value, b},
      is_as_stored_(like.is_as_stored_),
      a_(operand_a_, !is_as_stored_),
      b_(operand_b_, !is_as_stored_),
      fit_(like.fit_),
      arrangement_(like.arrangement_) {
  apply_fit();
}

// By mean and deviation, which do not depend on the order of the elements.
void Overlay::fit() {
  const bool is_of_a = !operand_b_.is_bare();
  const Moments bare = (is_of_a ? a_ : b_).moments();
  const Moments real = (is_of_a ? b_ : a_).moments();
  const double gain = bare.deviation > 0 && real.deviation > 0 ? real.deviation / bare.deviation : 1;
  fit_ = {is_of_a, gain, real.mean - bare.mean * gain};
  apply_fit();
}

void Overlay::apply_fit() {
  if (fit_) (fit_->is_of_a ? a_ : b_).rescale(fit_->gain, fit_->offset);
}

double Overlay::sampled_error(const Arrangement& arrangement) const {
  double squares = 0;
  for (std::size_t sample = 0; sample < sample_count(b_.size()); ++sample) {
    const std::size_t place = sample_place(sample, b_.size());
    const double error = error_between(a_[arrangement.place_in_a(place)], b_[place]);
    if (std::isfinite(error)) squares += error * error;
  }
  return squares;
}

double Overlay::step() const { return std::max(a_.step(), b_.step()); }

bool Overlay::share_steps() const {
  return !fit_ && a_.step() > 0 && std::abs(a_.step() - b_.step()) <= 1e-6 * a_.step();
}

Agreement Overlay::agreement() const {
  Agreement result;
  double signal = 0;
  double other = 0;
  double product = 0;
  double noise = 0;
  for (std::size_t place = 0; place < b_.size(); ++place) {
    const double a = a_[arrangement_.place_in_a(place)];
    const double b = b_[place];
    const double error = error_between(a, b);
    if (error > result.largest_error) {
      result.largest_error = error;
      result.largest_at = place;
    }
    noise += error * error;
    if (!std::isfinite(a) || !std::isfinite(b)) continue;
    result.peak = std::max(result.peak, std::abs(a));
    signal += a * a;
    other += b * b;
    product += a * b;
  }
  if (noise == 0) {
    result.sqnr = infinity;
  } else if (std::isfinite(noise) && std::isfinite(signal) && std::isfinite(other)) {
    result.sqnr = 10 * std::log10(signal / noise);
    result.cosine = product == 0 ? 0 : std::clamp(product / std::sqrt(signal) / std::sqrt(other), -1.0, 1.0);
  } else {
    result.sqnr = -infinity;
    result.cosine = 0;
  }
  return result;
}

std::optional<Mismatch> Overlay::first_mismatch(ElementLimit limit) const {
  std::optional<Mismatch> first;
  for (std::size_t place = 0; place < b_.size(); ++place) {
    const std::size_t place_in_a = arrangement_.place_in_a(place);
    const double a = a_[place_in_a];
    const double error = error_between(a, b_[place]);
    if (error == 0 || (std::isfinite(error) && error <= limit.absolute + limit.relative * std::abs(a))) continue;
    if (!first) first = Mismatch{index_of(place, operand_b_.tensor.shape()), 0, place_in_a, a, b_[place]};
    ++first->count;
  }
  return first;
}

Tensor Overlay::a_as_b() const {
  if (operand_b_.tensor.dtype() == DType::string) return operand_a_.tensor;
  Tensor result(operand_b_.tensor.dtype(), operand_b_.tensor.shape());
  for (std::size_t place = 0; place < b_.size(); ++place) b_.store(result, place, a_[arrangement_.place_in_a(place)]);
  return result;
}

}  // namespace tl::compare
