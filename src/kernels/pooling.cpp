#include "kernels/pooling.h"

#include "kernels/vector_steps.h"

namespace tl::kernels {
namespace {

template <class Join>
void pool(const Window& window, std::size_t channels, std::span<const float> input, float start, Join join,
          std::span<float> output) {
  WindowCursor cursor(window);
  for (std::size_t at = 0; at < output.size(); at += channels) {
    cursor.next();
    in_vector_steps(channels, [&]<class Vector, std::size_t Count>(std::size_t channel) {
      Vector results[Count];
      for (Vector& result : results) result = splat<Vector>(start);
      for (const WindowCursor::Tap& tap : cursor.taps()) {
        const float* values = &input[(cursor.origin() + tap.pixel) * channels + channel];
        for (std::size_t i = 0; i < Count; ++i) results[i] = join(results[i], load<Vector>(values + i * lanes));
      }
      for (std::size_t i = 0; i < Count; ++i) store(&output[at + channel + i * lanes], results[i]);
    });
  }
}

}  // namespace

void pool_sums(const Window& window, std::size_t channels, std::span<const float> input, std::span<float> output) {
  pool(window, channels, input, 0, [](auto a, auto b) { return a + b; }, output);
}

void pool_maxima(const Window& window, std::size_t channels, std::span<const float> input, float lowest,
                 std::span<float> output) {
  pool(window, channels, input, lowest, [](auto a, auto b) { return larger(a, b); }, output);
}

}  // namespace tl::kernels
