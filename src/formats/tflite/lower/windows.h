#pragma once

#include "formats/lowering.h"

namespace tl::tflite {

// The node's padding, strides and dilations, for two or three spatial axes.
inline prim::Window window_of(NodeLowering& n, std::size_t rank = 2) {
  prim::Window window{.padding = n.choice<prim::Padding>(
                          "padding", {{"SAME", prim::Padding::same_upper}, {"VALID", prim::Padding::stated}})};
  for (const char axis : std::string_view("dhw").substr(3 - rank)) {
    window.strides.push_back(n.integer(concat("stride_", axis)));
    window.dilations.push_back(n.integer(concat("dilation_", axis, "_factor"), 1));
  }
  return window;
}

}  // namespace tl::tflite
