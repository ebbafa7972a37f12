// Depthwise convolution with three taps across. Neighbouring windows share columns, so each is loaded once for all.
#pragma once

#include "kernels/convolution.h"

namespace tl::kernels {

// For an image that Band::serves, each of whose channels has one filter.
bool suits_sliding_depthwise(const Image& image);

std::unique_ptr<Producer> sliding_depthwise(const Image& image, const Filter<float>& filter, Bounds<float> bounds);

}  // namespace tl::kernels
