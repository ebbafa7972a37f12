// A Window with its defaults and padding mode worked out for one input.
#pragma once

#include <vector>

#include "core/shape.h"
#include "program/primitives/spatial.h"

namespace tl {

// Where the input or the kernel is unknown, so is the output, and the pads of the `same` modes are 0.
struct WindowAxis {
  std::int64_t input = 1;
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_before = 0;
  std::int64_t pad_after = 0;  // Without the cells that rounding up adds.
  std::int64_t output = 1;
};

// `input` and `kernel` hold the spatial axes only. These throw `invalid` for a window that does not fit.
std::vector<WindowAxis> window_geometry(const prim::Window& window, Dims input, Dims kernel);
std::vector<WindowAxis> transposed_window_geometry(const prim::Window& window, Dims input, Dims kernel);

}  // namespace tl
