#pragma once

#include <imgui.h>

#include <vector>

#include "viewer/canvas/camera.h"
#include "viewer/canvas/graph_canvas.h"
#include "viewer/canvas/shape_renderer.h"

namespace tl::canvas {

// The whole scene in a corner. A network is far longer than it is wide, so each axis has a scale of its own.
class Minimap {
 public:
  void forget_scene() { grain_ = -1; }
  // Call it first in each frame. It hides while the whole scene is in sight.
  void place(const Scene& scene, const CanvasFrame& frame, const Camera& camera);

  bool contains(ImVec2 position) const;
  Point point_at(ImVec2 position) const { return projection_.inverse(position); }
  void paint(const Scene& scene, const CanvasFrame& frame, const Camera& camera, const ShapeRenderer& renderer);

 private:
  bool is_shown_ = false;
  ImVec2 min_;
  ImVec2 max_;
  Projection projection_;  // To CSS pixels.
  std::int32_t grain_ = -1;
  std::vector<SpatialIndex::Entry> boxes_;
  std::vector<SpatialIndex::Entry> strokes_;
  Shapes backing_;
  Shapes shapes_;
};

}  // namespace tl::canvas
