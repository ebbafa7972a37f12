#include "kernels/plain_convolution.h"

#include <type_traits>

namespace tl::kernels {
namespace {

template <class Number>
bool add_products(const Number* a, const Number* b, std::size_t count, Bounds<Number> bounds, Number& sum) {
  bool fits = true;
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (std::is_integral_v<Number>) {
      sum = static_cast<Number>(static_cast<std::uint64_t>(sum) +
                                static_cast<std::uint64_t>(a[i]) * static_cast<std::uint64_t>(b[i]));
      fits = fits && sum >= bounds.low && sum <= bounds.high;
    } else {
      sum += a[i] * b[i];
    }
  }
  return fits;
}

}  // namespace

template <class Number>
bool convolve_plainly(const Window& window, Channels channels, std::span<const Number> input,
                      std::span<const Number> filter, Bounds<Number> bounds, std::span<Number> output) {
  const std::size_t group_inputs = channels.input / channels.groups;
  const std::size_t group_outputs = channels.output / channels.groups;
  const std::size_t taps = window.taps();
  bool fits = true;
  WindowCursor cursor(window);
  for (std::size_t at = 0; at < output.size(); at += channels.output) {
    cursor.next();
    for (std::size_t channel = 0; channel < channels.output; ++channel) {
      const std::size_t first_input = channel / group_outputs * group_inputs;
      Number sum = 0;
      for (const WindowCursor::Tap& tap : cursor.taps()) {
        fits &= add_products(input.data() + (cursor.origin() + tap.pixel) * channels.input + first_input,
                             filter.data() + (channel * taps + tap.index) * group_inputs, group_inputs, bounds, sum);
      }
      output[at + channel] = sum;
    }
  }
  return fits;
}

template bool convolve_plainly(const Window&, Channels, std::span<const double>, std::span<const double>,
                               Bounds<double>, std::span<double>);
template bool convolve_plainly(const Window&, Channels, std::span<const std::int64_t>, std::span<const std::int64_t>,
                               Bounds<std::int64_t>, std::span<std::int64_t>);

}  // namespace tl::kernels
