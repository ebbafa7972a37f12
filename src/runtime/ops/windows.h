#pragma once

#include <vector>

#include "kernels/window.h"
#include "program/window_geometry.h"

namespace tl::runtime {

// All axes of an image or a filter but the first and the last.
inline Dims spatial_axes(Dims shape) { return shape.subspan(1, shape.size() - 2); }

inline kernels::Window kernel_window(std::int64_t batch, const std::vector<WindowAxis>& geometry) {
  kernels::Window window{.batch = batch};
  std::size_t index = window.axes.size() - geometry.size();
  for (const WindowAxis& axis : geometry) {
    window.axes[index++] = {axis.input, axis.output, axis.kernel, axis.stride, axis.dilation, axis.pad_before};
  }
  return window;
}

}  // namespace tl::runtime
