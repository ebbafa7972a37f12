// Convolutions with weights that are packed once. A matrix product with such weights is one with no spatial axis.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "kernels/band.h"
#include "kernels/bounds.h"
#include "kernels/producer.h"

namespace tl::kernels {

template <class Weight>
struct Filter {
  std::span<const Weight> weights;       // [output channel][tap][input channel of its group]
  std::span<const LaneOf<Weight>> bias;  // One for each output channel.
  std::size_t groups = 1;
};

// These take an image that Band::serves. Padding is multiplied like any zero, so where there is some, the weights must
// be finite.
std::unique_ptr<Producer> convolution(const Image& image, const Filter<float>& filter, Bounds<float> bounds = {});
// The image less its zero point must fit int16, and every partial sum int32.
std::unique_ptr<Producer> convolution(const Image& image, const Filter<std::int16_t>& filter);

}  // namespace tl::kernels
