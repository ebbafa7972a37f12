// Layered graph layout: boxes and nets in, coordinates out. It runs from the top down; a caller that wants another
// direction swaps the axes. Time is about n log n, and nothing recurses.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "layout/geometry.h"

namespace tl::layout {

inline constexpr std::int32_t arrow_length = 7;

struct Size {
  std::int32_t width = 0;
  std::int32_t height = 0;
};

// What leaves a box by one port. All its targets share one trunk.
struct Net {
  std::uint32_t source = 0;
  Size label;  // Room to keep beside its start.
};

struct Connection {
  std::uint32_t net = 0;
  std::uint32_t target = 0;  // Not the net's source. A net names each target once.
};

struct Problem {
  std::vector<Size> boxes;
  std::vector<Net> nets;
  std::vector<Connection> connections;
  bool labels_on_left = false;
};

// An S with upright ends, or an upright line. Where a cycle had to be cut, it runs upwards.
struct Curve {
  Point from;
  Point to;
  std::uint32_t net = 0;
  bool has_arrow = false;  // The arrow takes the last `arrow_length` of it.
};

struct Drawing {
  std::vector<Bounds> boxes;
  std::vector<Curve> curves;                  // In the order of their nets.
  std::vector<std::optional<Bounds>> labels;  // By net. Nothing where ports stand too close for one.
};

Drawing lay_out(const Problem& problem);

}  // namespace tl::layout
