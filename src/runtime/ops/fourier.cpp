#include <bit>
#include <cmath>
#include <numbers>

#include "runtime/ops/ops.h"
#include "runtime/ops/rows.h"

namespace tl::runtime {
namespace {

struct Complex {
  double real = 0;
  double imaginary = 0;

  Complex conjugate() const { return {real, -imaginary}; }
  Complex operator+(Complex other) const { return {real + other.real, imaginary + other.imaginary}; }
  Complex operator-(Complex other) const { return {real - other.real, imaginary - other.imaginary}; }
  Complex operator*(Complex other) const {
    return {real * other.real - imaginary * other.imaginary, real * other.imaginary + imaginary * other.real};
  }
};

using Signal = std::vector<Complex>;

// exp(-2 pi i * part / whole)
Complex root_of_unity(std::uint64_t part, std::uint64_t whole) {
  const double angle = -2 * std::numbers::pi * static_cast<double>(part % whole) / static_cast<double>(whole);
  return {std::cos(angle), std::sin(angle)};
}

// The forward transform of one length, in n log n time. A length that is no power of two is a convolution with a chirp
// (Bluestein), and that is done with a longer transform that is one.
class Transform {
 public:
  explicit Transform(std::size_t length) : size_(std::has_single_bit(length) ? length : std::bit_ceil(2 * length - 1)) {
    for (std::size_t i = 0; i < size_ / 2; ++i) roots_.push_back(root_of_unity(i, size_));
    if (size_ == length) return;
    chirp_spectrum_.resize(size_);
    for (std::size_t i = 0; i < length; ++i) {
      chirp_.push_back(root_of_unity(std::uint64_t{i} * i, std::uint64_t{2} * length));
      chirp_spectrum_[i] = chirp_spectrum_[(size_ - i) % size_] = chirp_[i].conjugate();
    }
    apply_radix_two(chirp_spectrum_);
  }

  void apply(Signal& signal) const {
    if (chirp_.empty()) return apply_radix_two(signal);
    Signal work(size_);
    for (std::size_t i = 0; i < signal.size(); ++i) work[i] = signal[i] * chirp_[i];
    apply_radix_two(work);
    for (std::size_t i = 0; i < size_; ++i) work[i] = (work[i] * chirp_spectrum_[i]).conjugate();
    apply_radix_two(work);
    const Complex share{1 / static_cast<double>(size_)};
    for (std::size_t i = 0; i < signal.size(); ++i) signal[i] = work[i].conjugate() * share * chirp_[i];
  }

 private:
  void apply_radix_two(Signal& signal) const {
    for (std::size_t i = 1, reversed = 0; i < size_; ++i) {
      std::size_t bit = size_ / 2;
      for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
      reversed |= bit;
      if (i < reversed) std::swap(signal[i], signal[reversed]);
    }
    for (std::size_t half = 1; half < size_; half *= 2) {
      const std::size_t root_step = size_ / (2 * half);
      for (std::size_t first = 0; first < size_; first += 2 * half) {
        for (std::size_t i = 0; i < half; ++i) {
          const Complex even = signal[first + i];
          const Complex odd = signal[first + half + i] * roots_[i * root_step];
          signal[first + i] = even + odd;
          signal[first + half + i] = even - odd;
        }
      }
    }
  }

  std::size_t size_;
  Signal roots_;
  Signal chirp_;
  Signal chirp_spectrum_;
};

}  // namespace

Tensors evaluate(const prim::Fourier& fourier, const Call& call) {
  // Exchanging the real and imaginary parts, before and after, turns the forward transform into the inverse.
  const Rows reals(call[fourier.inverse ? 1 : 0], {fourier.axis});
  const Rows imaginaries(call[fourier.inverse ? 0 : 1], {fourier.axis});
  const std::size_t length = reals.length();
  Tensors parts(2, reals.make_result(call.type().dtype, length));
  const Transform transform(length);
  Signal signal(length);
  for (std::size_t first = 0; first < parts[0].size(); first += length) {
    for (std::size_t i = 0; i < length; ++i) {
      signal[i] = {reals.tensor().real_at(first + i), imaginaries.tensor().real_at(first + i)};
    }
    transform.apply(signal);
    for (std::size_t i = 0; i < length; ++i) {
      parts[0].set_real(first + i, signal[i].real);
      parts[1].set_real(first + i, signal[i].imaginary);
    }
  }
  for (Tensor& part : parts) part = reals.restored(std::move(part));
  if (fourier.inverse) std::swap(parts[0], parts[1]);
  return parts;
}

}  // namespace tl::runtime
