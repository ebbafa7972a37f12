// Which part of a scene is in sight, and the glide from one such view to another.
#pragma once

#include <imgui.h>

#include "scene/scene.h"
#include "viewer/canvas/projection.h"

namespace tl::canvas {

struct View {
  double x = 0;  // The scene's point in the middle of the canvas.
  double y = 0;
  double zoom = 1;
};

class Camera {
 public:
  // The canvas, in CSS pixels, and all that there is to see.
  void frame(ImVec2 position, ImVec2 size, const Bounds& scene);

  const View& view() const { return view_; }
  const View& goal() const { return goal_; }
  bool is_gliding() const { return progress_ < 1; }
  Projection projection(float pixel_ratio) const;
  Bounds visible() const;

  void jump(const View& view);
  void glide(const View& view);
  // For a scene whose content has moved by that much.
  void shift(Point distance);
  // Returns whether it still moves.
  bool advance(float seconds);

  View panned(ImVec2 distance) const;
  View zoomed(ImVec2 position, double factor) const;
  View whole() const;
  // The whole scene if it is legible so, or else its start.
  View opening(const Scene& scene) const;
  View showing(const Bounds& bounds, bool centered) const;

 private:
  double fitting_zoom() const;
  double allowed_zoom(double zoom) const;
  View allowed(View view) const;

  ImVec2 middle_;
  ImVec2 half_size_{1, 1};
  Bounds scene_;
  View view_;
  View start_;
  View goal_;
  float progress_ = 1;
};

}  // namespace tl::canvas
