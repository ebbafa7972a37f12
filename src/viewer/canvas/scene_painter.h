#pragma once

#include "viewer/canvas/camera.h"
#include "viewer/canvas/graph_canvas.h"
#include "viewer/canvas/shape_renderer.h"

namespace tl::canvas {

// Replaces `shapes` with what the camera sees, and adds its text to the current window.
void paint_scene(const Scene& scene, const CanvasFrame& frame, const Camera& camera, const Pick& hovered,
                 Shapes& shapes);

// Boxes that are too small to tell apart, as one mark.
Card mark_of(const Bounds& bounds, const Projection& projection, float least_size, Color color);

}  // namespace tl::canvas
