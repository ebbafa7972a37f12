#include "kernels/pooling.h"

#include "kernels/samples.h"
#include "support/testing.h"

namespace tl::kernels::testing {
namespace {

// The input pixel under a tap of an output pixel, straight from the definition; -1 in the padding.
std::int64_t pixel_under(const Window& window, std::int64_t pixel, std::int64_t tap) {
  std::int64_t found = 0;
  std::int64_t stride = 1;
  for (std::size_t index = window.axes.size(); index-- > 0;) {
    const WindowAxis& along = window.axes[index];
    const std::int64_t at =
        pixel % along.output * along.stride + tap % along.kernel * along.dilation - along.pad_before;
    if (at < 0 || at >= along.input) return -1;
    found += at * stride;
    stride *= along.input;
    pixel /= along.output;
    tap /= along.kernel;
  }
  return found + pixel * stride;
}

TEST_CASE("tuned pools equal their twins") {
  constexpr float lowest = -99;
  for (const Window& window : awkward_windows()) {
    for (const std::size_t channels : {1, 4, 23}) {
      const std::vector<float> input = whole_numbers<float>(window.input_pixels() * channels, 1);
      std::vector<float> sums(window.output_pixels() * channels);
      std::vector<float> maxima(sums.size(), lowest);
      for (std::size_t i = 0; i < sums.size(); ++i) {
        for (std::size_t tap = 0; tap < window.taps(); ++tap) {
          const std::int64_t pixel = pixel_under(window, i / channels, tap);
          if (pixel < 0) continue;
          const float value = input[static_cast<std::size_t>(pixel) * channels + i % channels];
          sums[i] += value;
          maxima[i] = std::max(maxima[i], value);
        }
      }
      std::vector<float> output(sums.size());
      pool_sums(window, channels, input, output);
      CHECK(output == sums);
      pool_maxima(window, channels, input, lowest, output);
      CHECK(output == maxima);
    }
  }
}

}  // namespace
}  // namespace tl::kernels::testing
