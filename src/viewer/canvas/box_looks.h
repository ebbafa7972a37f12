#pragma once

#include "scene/box_look.h"
#include "viewer/canvas/graph_canvas.h"

namespace tl::canvas {

inline BoxLook look_in(const CanvasFrame& frame, const Scene& scene, std::uint32_t box) {
  return box < frame.box_colors.size() ? look_of(scene.boxes[box], *frame.palette, frame.box_colors[box])
                                       : look_of(scene.boxes[box], *frame.palette);
}

inline Color faded(Color color, float opacity) {
  color.alpha = static_cast<std::uint8_t>(static_cast<float>(color.alpha) * std::clamp(opacity, 0.0F, 1.0F));
  return color;
}

}  // namespace tl::canvas
