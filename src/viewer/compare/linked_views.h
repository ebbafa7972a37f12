// Keeps the two graphs of a comparison in step: the selection, the direction, and which part is in sight.
#pragma once

#include <array>
#include <vector>

#include "viewer/compare/comparison.h"

namespace tl {

class LinkedViews {
 public:
  explicit LinkedViews(Comparison& comparison) : comparison_(comparison) {}

  // Call it once a frame, after both are drawn. Returns whether one was told to follow.
  bool update();

 private:
  // A box that has a partner. Both points have x across the scene's direction, and y along it.
  struct Anchor {
    Point own;
    Point partner;
  };
  struct Seen {
    Selection selection;
    Direction direction = Direction::top_down;
    std::uint32_t moves = 0;
  };

  GraphView& view(Side side) const { return comparison_.workspace(side).view; }
  Seen seen_now(Side side) const;
  bool follow(Side leader);
  void follow_selection(Side leader);
  void follow_camera(Side leader);
  const std::vector<Anchor>& anchors_of(Side side);

  Comparison& comparison_;
  std::array<Seen, 2> seen_;
  std::vector<Anchor> anchors_;              // Sorted along the scene.
  std::array<std::uint32_t, 4> anchored_{};  // The side, the scenes and the edition that they were found for.
};

}  // namespace tl
