#include "scene/stroke_shape.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "layout/layout.h"

namespace tl {

StrokeShape::StrokeShape(const Stroke& stroke, Direction direction) : from(stroke.from), to(stroke.to) {
  heading = direction == Direction::top_down ? Point{0, to.y < from.y ? -1 : 1} : Point{to.x < from.x ? -1 : 1, 0};
  if (stroke.has_arrow) to = {to.x - heading.x * layout::arrow_length, to.y - heading.y * layout::arrow_length};
}

double StrokeShape::distance_to(Point point) const {
  const int steps = is_straight() ? 1 : 24;
  double nearest = std::numeric_limits<double>::max();
  double x = from.x - point.x;
  double y = from.y - point.y;
  for (int step = 1; step <= steps; ++step) {
    const double t = static_cast<double>(step) / steps;
    const double along = t * (1.5 + t * (t - 1.5));
    const double across = t * t * (3 - 2 * t);
    const double dx = from.x - point.x + (to.x - from.x) * (heading.x == 0 ? across : along) - x;
    const double dy = from.y - point.y + (to.y - from.y) * (heading.x == 0 ? along : across) - y;
    const double share = std::clamp(-(x * dx + y * dy) / std::max(dx * dx + dy * dy, 1e-9), 0.0, 1.0);
    nearest = std::min(nearest, std::hypot(x + share * dx, y + share * dy));
    x += dx;
    y += dy;
  }
  return nearest;
}

}  // namespace tl
