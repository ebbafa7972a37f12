// 3×3 convolution by Winograd's F(2×2, 3×3): 16 multiplications for four pixels in place of 36. Larger tiles would save
// more, but let a large value spoil pixels whose windows do not hold it.
#pragma once

#include "kernels/convolution.h"

namespace tl::kernels {

// Whether it applies, and saves more than its transforms cost.
bool suits_winograd(const Image& image, const Filter<float>& filter);

std::unique_ptr<Producer> winograd_convolution(const Image& image, const Filter<float>& filter, Bounds<float> bounds);

}  // namespace tl::kernels
