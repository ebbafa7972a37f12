// A packed tree of rectangles. A query costs in proportion to what can be told apart in it, not to what lies in it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "layout/geometry.h"

namespace tl {

struct SpatialIndex {
  struct Entry {
    Bounds bounds;
    std::uint32_t item = 0;         // A leaf's own; of a branch, one of those under it.
    std::uint32_t first_child = 0;  // An index into `entries`.
    std::uint32_t child_count = 0;  // 0 for a leaf.
  };

  std::vector<Entry> entries;  // The root is the last.

  // Coordinates are not negative. An item whose bounds are all zero is left out.
  static SpatialIndex of(std::span<const Bounds> items);

  // Replaces `found` with the leaves that touch `area`. A branch no larger than `grain` stands in for its leaves.
  void find(const Bounds& area, std::int32_t grain, std::vector<Entry>& found) const;
};

}  // namespace tl
