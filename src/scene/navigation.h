// Finding one's way in a scene: what is under the pointer, and where an arrow key leads.
#pragma once

#include <cstdint>

#include "scene/scene.h"

namespace tl {

// A box, a constant in a box, an edge, or nothing.
struct Pick {
  BoxId box;
  ValueId constant;
  EdgeId edge;

  explicit operator bool() const { return box || edge; }
  bool operator==(const Pick&) const = default;
};

// An edge counts from `reach` away.
Pick pick_at(const Scene& scene, Point point, std::int32_t reach);

enum class Arrow : std::uint8_t { up, down, left, right };

// Along the scene's direction an arrow follows the most direct edge; across it, it goes to the nearest box on that side
// among those that share a producer or a consumer with this one. None where there is no such box.
// From no box, every arrow leads to the first.
BoxId box_towards(const Scene& scene, BoxId from, Arrow arrow);

}  // namespace tl
