#pragma once

#include <span>

#include "kernels/bounds.h"
#include "kernels/window.h"

namespace tl::kernels {

// A convolution in which each channel has a filter of its own. The filter is [tap][channel], and the bias has one
// number for each channel.
void convolve_depthwise(const Window& window, std::span<const float> input, std::span<const float> filter,
                        std::span<const float> bias, Bounds<float> bounds, std::span<float> output);

}  // namespace tl::kernels
