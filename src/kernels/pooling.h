// Pools over the taps that fall inside the input. The results are float32, whatever the image holds.
#pragma once

#include <memory>

#include "kernels/band.h"
#include "kernels/producer.h"

namespace tl::kernels {

// These take an image that Band::serves.
std::unique_ptr<Producer> pooled_sums(const Image& image);
// A window with a NaN gives NaN, and one with no tap inside gives `lowest`, which no element may be below.
std::unique_ptr<Producer> pooled_maxima(const Image& image, float lowest);

}  // namespace tl::kernels
