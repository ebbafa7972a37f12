#include "kernels/detection_boxes.h"

#include <algorithm>
#include <cmath>

namespace tl::kernels {
namespace {

bool is_better(const Candidate& a, const Candidate& b) {
  if (std::isnan(a.score) != std::isnan(b.score)) return std::isnan(b.score);
  if (a.score > b.score || a.score < b.score) return a.score > b.score;
  return a.index != b.index ? a.index < b.index : a.label < b.label;
}

float intersection_over_union(const Box& a, const Box& b, float last_pixel) {
  const auto area = [&](const Box& box) {
    return (box.right - box.left + last_pixel) * (box.bottom - box.top + last_pixel);
  };
  const Box shared{std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
                   std::min(a.bottom, b.bottom)};
  if (shared.right < shared.left || shared.bottom < shared.top || area(shared) == 0) return 0;
  return area(shared) / (area(a) + area(b) - area(shared));
}

bool is_too_much(float overlap, const Suppression& suppression) {
  return suppression.at_threshold ? overlap >= suppression.iou_threshold : overlap > suppression.iou_threshold;
}

}  // namespace

Box Box::clipped(float width, float height) const {
  const auto clip = [](float value, float limit) { return std::max(0.0F, std::min(value, limit)); };
  return {clip(left, width), clip(top, height), clip(right, width), clip(bottom, height)};
}

void keep_best(std::vector<Candidate>& candidates, std::size_t count) {
  const auto end = candidates.begin() + static_cast<std::ptrdiff_t>(std::min(count, candidates.size()));
  std::partial_sort(candidates.begin(), end, candidates.end(), is_better);
  candidates.erase(end, candidates.end());
}

std::vector<Candidate> suppress(std::span<const Candidate> candidates, const Suppression& suppression) {
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == suppression.most_kept) break;
    const bool is_covered = std::ranges::any_of(kept, [&](const Candidate& better) {
      return is_too_much(intersection_over_union(better.box, candidate.box, suppression.last_pixel), suppression);
    });
    if (!is_covered) kept.push_back(candidate);
  }
  return kept;
}

std::vector<Candidate> suppress_softly(std::vector<Candidate> candidates, const Suppression& suppression, float sigma,
                                       float score_threshold) {
  std::vector<Candidate> kept;
  while (!candidates.empty() && kept.size() < suppression.most_kept) {
    std::iter_swap(std::ranges::min_element(candidates, is_better), candidates.end() - 1);
    kept.push_back(candidates.back());
    candidates.pop_back();
    for (Candidate& other : candidates) {
      const float overlap = intersection_over_union(kept.back().box, other.box, suppression.last_pixel);
      other.score = is_too_much(overlap, suppression) ? score_threshold
                                                      : other.score * std::exp(-0.5F / sigma * overlap * overlap);
    }
    std::erase_if(candidates, [&](const Candidate& other) { return !(other.score > score_threshold); });
  }
  return kept;
}

}  // namespace tl::kernels
