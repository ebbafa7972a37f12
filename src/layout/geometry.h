// Coordinates are whole CSS pixels at 100% zoom: a float could not tell neighbours apart at the end of a tall graph.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tl {

enum class Direction : std::uint8_t { top_down, left_right };

struct Point {
  std::int32_t x = 0;
  std::int32_t y = 0;

  bool operator==(const Point&) const = default;
};

struct Bounds {
  std::int32_t left = 0;
  std::int32_t top = 0;
  std::int32_t right = 0;
  std::int32_t bottom = 0;

  static Bounds between(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
  }

  std::int32_t width() const { return right - left; }
  std::int32_t height() const { return bottom - top; }
  Point center() const { return {left + width() / 2, top + height() / 2}; }
  Bounds grown(std::int32_t margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
  Bounds joined(const Bounds& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  // Sharing an edge counts.
  bool touches(const Bounds& other) const {
    return left <= other.right && other.left <= right && top <= other.bottom && other.top <= bottom;
  }
  bool operator==(const Bounds&) const = default;
};

}  // namespace tl
