// The exact shape of a stroke, for all that draw or pick one.
#pragma once

#include "scene/scene.h"

namespace tl {

// A cubic Bézier curve from `from` to `to`. Its control points lie half-way, straight ahead of each end.
struct StrokeShape {
  Point from;
  Point to;       // Where the arrowhead starts, if there is one.
  Point heading;  // One step along the scene's direction, or against it.

  StrokeShape(const Stroke& stroke, Direction direction);

  bool is_straight() const { return from.x == to.x || from.y == to.y; }
  // The distance to the nearest point of the curve, to about a pixel.
  double distance_to(Point point) const;
};

}  // namespace tl
