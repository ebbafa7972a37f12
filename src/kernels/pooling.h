// Pools over the taps that fall inside the input. Padding takes no part.
#pragma once

#include <span>

#include "kernels/window.h"

namespace tl::kernels {

void pool_sums(const Window& window, std::size_t channels, std::span<const float> input, std::span<float> output);

// A window with a NaN gives NaN, and one with no tap inside gives `lowest`.
void pool_maxima(const Window& window, std::size_t channels, std::span<const float> input, float lowest,
                 std::span<float> output);

}  // namespace tl::kernels
