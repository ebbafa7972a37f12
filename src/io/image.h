// From a decoded picture to the numbers that a model takes, and back.
#pragma once

#include <cstdint>

#include "core/image.h"

namespace tl {

// Bilinear, over all the pixels that fall under a new one, as Pillow and torchvision resize.
Picture resized(const Picture& picture, std::int64_t width, std::int64_t height, ImageFit fit);

// float32 in the order of `axes`, whose sizes must all be known. Each image of a batch is the picture. One channel is
// its luma by ITU-R BT.601, and a fourth is opaque.
Tensor image_values(const Picture& picture, const ImageAxes& axes, const ImageSettings& settings);

// real = (stored - zero_point) * scale
struct StepSize {
  double scale = 1;
  std::int64_t zero_point = 0;
};

// To the nearest step, ties to even, and saturated to the integer type.
Tensor quantized(const Tensor& reals, DType dtype, StepSize steps);

}  // namespace tl
