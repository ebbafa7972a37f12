#pragma once

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "layout/geometry.h"

namespace tl::canvas {

// From a scene to pixels of the framebuffer. It works in doubles, so that the floats it gives are exact enough
// wherever the camera is.
struct Projection {
  double scale_x = 1;
  double scale_y = 1;
  double origin_x = 0;  // Where the scene's origin falls.
  double origin_y = 0;

  ImVec2 operator()(double x, double y) const {
    return {static_cast<float>(origin_x + x * scale_x), static_cast<float>(origin_y + y * scale_y)};
  }
  ImVec2 operator()(Point point) const { return (*this)(point.x, point.y); }

  Point inverse(ImVec2 pixel) const {
    const auto whole = [](double coordinate) {
      return static_cast<std::int32_t>(std::clamp(std::round(coordinate), -1e9, 1e9));
    };
    return {whole((pixel.x - origin_x) / scale_x), whole((pixel.y - origin_y) / scale_y)};
  }
};

inline ImVec2 rounded(ImVec2 pixel) { return {std::round(pixel.x), std::round(pixel.y)}; }

}  // namespace tl::canvas
