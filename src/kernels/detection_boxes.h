// Boxes, and the suppression of those that overlap a better one.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace tl::kernels {

struct Box {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  static Box of(std::span<const float> corners) { return {corners[0], corners[1], corners[2], corners[3]}; }
  static Box around(float x, float y, float width, float height) {
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }

  // Into 0..width and 0..height.
  Box clipped(float width, float height) const;
  Box divided(float width, float height) const { return {left / width, top / height, right / width, bottom / height}; }
};

struct Candidate {
  Box box;
  float score = 0;
  std::size_t index = 0;  // Of equal scores, the lower index is the better.
  std::size_t label = 0;
};

inline constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

// Leaves at most `count`, best first. NaN is the worst score.
void keep_best(std::vector<Candidate>& candidates, std::size_t count = no_limit);

struct Suppression {
  float iou_threshold = 0;
  bool at_threshold = false;  // An overlap equal to the threshold suppresses too.
  float last_pixel = 0;       // 1 where a box includes its right and bottom edges.
  std::size_t most_kept = no_limit;
};

// Takes and gives candidates best first.
std::vector<Candidate> suppress(std::span<const Candidate> candidates, const Suppression& suppression);

// Each kept box also lowers the scores of those that it overlaps, and those that reach `score_threshold` are dropped.
std::vector<Candidate> suppress_softly(std::vector<Candidate> candidates, const Suppression& suppression, float sigma,
                                       float score_threshold);

}  // namespace tl::kernels
