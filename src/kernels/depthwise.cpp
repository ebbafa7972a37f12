#include "kernels/depthwise.h"

#include "kernels/vector_steps.h"

namespace tl::kernels {

void convolve_depthwise(const Window& window, std::span<const float> input, std::span<const float> filter,
                        std::span<const float> bias, Bounds<float> bounds, std::span<float> output) {
  const std::size_t channels = bias.size();
  WindowCursor cursor(window);
  for (std::size_t at = 0; at < output.size(); at += channels) {
    cursor.next();
    const std::size_t origin = cursor.origin();
    const auto taps = cursor.taps();
    in_vector_steps(channels, [&]<class Vector, std::size_t Count>(std::size_t channel) {
      Vector sums[Count] = {};
      for (const WindowCursor::Tap& tap : taps) {
        const float* values = input.data() + (origin + tap.pixel) * channels + channel;
        const float* weights = filter.data() + tap.index * channels + channel;
        for (std::size_t i = 0; i < Count; ++i) {
          sums[i] = multiply_add(sums[i], load<Vector>(values + i * lanes), load<Vector>(weights + i * lanes));
        }
      }
      for (std::size_t i = 0; i < Count; ++i) {
        const Vector sum = sums[i] + load<Vector>(&bias[channel + i * lanes]);
        store(&output[at + channel + i * lanes], clamped(sum, splat<Vector>(bounds.low), splat<Vector>(bounds.high)));
      }
    });
  }
}

}  // namespace tl::kernels
