// The primitives that choose among boxes.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "kernels/detection_boxes.h"
#include "runtime/ops/floats.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using kernels::Box;
using kernels::Candidate;
using Candidates = std::vector<Candidate>;

// A negative count is no limit.
std::size_t limit_of(std::int64_t count) {
  return count < 0 || std::cmp_greater(count, kernels::no_limit) ? kernels::no_limit : static_cast<std::size_t>(count);
}

void write_box(const Box& box, std::span<float> row) {
  std::ranges::copy(std::array{box.left, box.top, box.right, box.bottom}, row.last(4).begin());
}

Box box_between(std::span<const float> corners) {
  return {std::min(corners[0], corners[2]), std::min(corners[1], corners[3]), std::max(corners[0], corners[2]),
          std::max(corners[1], corners[3])};
}

// Moves the centre by shares of the size, and scales the size exponentially.
Box moved(const Box& box, const std::array<float, 4>& offsets, float last_pixel) {
  const float width = box.right - box.left + last_pixel;
  const float height = box.bottom - box.top + last_pixel;
  return Box::around(offsets[0] * width + (box.left + width / 2), offsets[1] * height + (box.top + height / 2),
                     std::exp(offsets[2]) * width, std::exp(offsets[3]) * height);
}

class Detector {
 public:
  Detector(const prim::DetectionOutput& settings, const Call& call)
      : settings_(settings),
        offsets_(call[0]),
        confidences_(call[1]),
        priors_(call[2]),
        prior_length_(settings.priors_are_normalized ? 4 : 5),
        boxes_(priors_.dim(2) / prior_length_),
        classes_(confidences_.dim(1) / boxes_) {
    if (call.optional(3) == nullptr) return;
    objectness_.emplace(call[3]);
    refinements_.emplace(call[4]);
  }

  std::size_t images() const { return offsets_.dim(0); }

  // By class, and then best first.
  Candidates detect(std::size_t image) const {
    std::vector<Candidates> by_class = settings_.best_class_only ? in_best_class(image) : in_every_class(image);
    Candidates found;
    for (Candidates& candidates : by_class) {
      for (Candidate& candidate : candidates) candidate.box = box_of(image, candidate);
      const Candidates kept = suppress(candidates, {.iou_threshold = static_cast<float>(settings_.iou_threshold)});
      found.insert(found.end(), kept.begin(), kept.end());
    }
    keep_best(found, limit_of(settings_.keep_top_k));
    std::ranges::stable_sort(found, {}, &Candidate::label);
    return found;
  }

 private:
  bool is_background(std::size_t label) const { return std::cmp_equal(label, settings_.background_class); }
  float threshold() const { return static_cast<float>(settings_.confidence_threshold); }

  Candidate candidate_of(std::size_t image, std::size_t box, std::size_t label) const {
    const std::size_t place = image * boxes_ + box;
    const bool is_empty =
        objectness_ && (*objectness_)[place * 2 + 1] < static_cast<float>(settings_.objectness_threshold);
    return {.score = is_empty ? 0 : confidences_[place * classes_ + label], .index = box, .label = label};
  }

  std::vector<Candidates> in_every_class(std::size_t image) const {
    std::vector<Candidates> by_class(classes_);
    for (std::size_t label = 0; label < classes_; ++label) {
      for (std::size_t box = 0; box < boxes_ && !is_background(label); ++box) {
        const Candidate candidate = candidate_of(image, box, label);
        if (candidate.score > threshold()) by_class[label].push_back(candidate);
      }
      keep_best(by_class[label], limit_of(settings_.top_k));
    }
    return by_class;
  }

  std::vector<Candidates> in_best_class(std::size_t image) const {
    Candidates all;
    for (std::size_t box = 0; box < boxes_; ++box) {
      Candidate best{.score = -1};
      for (std::size_t label = 1; label < classes_; ++label) {
        const Candidate candidate = candidate_of(image, box, label);
        if (!is_background(label) && candidate.score > best.score) best = candidate;
      }
      if (best.label > 0 && best.score >= threshold()) all.push_back(best);
    }
    keep_best(all, limit_of(settings_.top_k));
    std::vector<Candidates> by_class(classes_);
    for (const Candidate& candidate : all) by_class[candidate.label].push_back(candidate);
    return by_class;
  }

  Box box_of(std::size_t image, const Candidate& candidate) const {
    const auto priors = priors_.row(priors_.dim(0) == 1 ? 0 : image, priors_.dim(1) * priors_.dim(2));
    Box box = Box::of(priors.subspan(candidate.index * prior_length_, prior_length_).last(4));
    if (!settings_.priors_are_normalized) {
      box = box.divided(static_cast<float>(settings_.image_width), static_cast<float>(settings_.image_height));
    }
    const std::size_t place = image * boxes_ + candidate.index;
    const std::size_t row = settings_.classes_share_boxes ? place : place * classes_ + candidate.label;
    const auto apply = [&](const Floats& offsets) {
      std::array<float, 4> by{};
      for (std::size_t i = 0; i < 4; ++i) {
        const float variance =
            settings_.offsets_include_variance ? 1 : priors[priors_.dim(2) + candidate.index * 4 + i];
        by[i] = offsets[row * 4 + i] * variance;
      }
      box = settings_.offsets_are_centered
                ? moved(box, by, 0)
                : Box{box.left + by[0], box.top + by[1], box.right + by[2], box.bottom + by[3]};
      if (settings_.clip_before) box = box.clipped(1, 1);
    };
    if (refinements_) apply(*refinements_);
    apply(offsets_);
    return box;
  }

  const prim::DetectionOutput& settings_;
  Floats offsets_;
  Floats confidences_;
  Floats priors_;
  std::optional<Floats> objectness_;
  std::optional<Floats> refinements_;
  std::size_t prior_length_;
  std::size_t boxes_;
  std::size_t classes_;
};

class Proposer {
 public:
  Proposer(const prim::Proposal& settings, const Call& call)
      : settings_(settings), scores_(call[0]), offsets_(call[1]), facts_(call[2]), anchors_(call[3]) {}

  std::size_t images() const { return scores_.dim(0); }

  Candidates propose(std::size_t image) const {
    Candidates all;
    for (std::size_t row = 0; row < scores_.dim(1); ++row) {
      for (std::size_t column = 0; column < scores_.dim(2); ++column) add_cell(image, row, column, all);
    }
    keep_best(all, limit_of(settings_.candidates));
    Candidates kept = suppress(all, {.iou_threshold = static_cast<float>(settings_.iou_threshold),
                                     .last_pixel = last_pixel(),
                                     .most_kept = limit_of(settings_.kept)});
    for (Candidate& region : kept) {
      if (settings_.clip_after) region.box = region.box.clipped(width(), height());
      if (settings_.normalize) region.box = region.box.divided(width(), height());
    }
    return kept;
  }

 private:
  float height() const { return facts_[settings_.is_tensorflow ? 1 : 0]; }
  float width() const { return facts_[settings_.is_tensorflow ? 0 : 1]; }
  float last_pixel() const { return settings_.is_tensorflow ? 0 : 1; }

  void add_cell(std::size_t image, std::size_t row, std::size_t column, Candidates& all) const {
    const auto stride = static_cast<float>(settings_.stride);
    const float x = static_cast<float>(settings_.is_tensorflow ? row : column) * stride;
    const float y = static_cast<float>(settings_.is_tensorflow ? column : row) * stride;
    const float least_height = static_cast<float>(settings_.min_size) * facts_[2];
    const float least_width = static_cast<float>(settings_.min_size) * facts_[facts_.all().size() == 4 ? 3 : 2];
    const auto place_scale = static_cast<float>(settings_.coordinate_scale);
    const auto size_scale = static_cast<float>(settings_.size_scale);
    const std::size_t anchors = anchors_.dim(0);
    const std::size_t cell = (image * scores_.dim(1) + row) * scores_.dim(2) + column;
    for (std::size_t anchor = 0; anchor < anchors; ++anchor) {
      const auto corners = anchors_.row(anchor, 4);
      const auto by = offsets_.row(cell * anchors + anchor, 4);
      Box box{x + corners[0], y + corners[1], x + corners[2], y + corners[3]};
      if (settings_.is_tensorflow) box = box.clipped(width(), height());
      box =
          moved(box, {by[0] / place_scale, by[1] / place_scale, by[2] / size_scale, by[3] / size_scale}, last_pixel());
      if (settings_.clip_before) box = box.clipped(width() - last_pixel(), height() - last_pixel());
      const bool is_large_enough =
          box.right - box.left + last_pixel() >= least_width && box.bottom - box.top + last_pixel() >= least_height;
      // A cell's first scores are those of the background.
      const float score = is_large_enough ? scores_.row(cell, 2 * anchors)[anchors + anchor] : 0;
      all.push_back({.box = box, .score = score, .index = all.size()});
    }
  }

  const prim::Proposal& settings_;
  Floats scores_;
  Floats offsets_;
  Floats facts_;
  Floats anchors_;
};

}  // namespace

Tensors evaluate(const prim::NonMaxSuppression& settings, const Call& call) {
  const Floats boxes(call[0]);
  const Floats scores(call[1]);
  const kernels::Suppression suppression{.iou_threshold = static_cast<float>(call[3].real_at(0)),
                                         .at_threshold = settings.suppress_at_threshold,
                                         .most_kept = limit_of(std::max<std::int64_t>(call[2].integer_at(0), 0))};
  const auto score_threshold = static_cast<float>(call[4].real_at(0));
  const float sigma = call.optional(5) != nullptr ? static_cast<float>(call[5].real_at(0)) : 0;
  const std::size_t count = scores.dim(2);
  const std::size_t classes = scores.dim(1);

  // A candidate's index is its place among the scores.
  Candidates found;
  for (std::size_t first = 0; first < scores.all().size(); first += count) {
    Candidates candidates;
    for (std::size_t box = 0; box < count; ++box) {
      if (!(scores[first + box] > score_threshold)) continue;
      const auto numbers = boxes.row(first / count / classes * count + box, 4);
      candidates.push_back({.box = settings.boxes_are_centered
                                       ? Box::around(numbers[0], numbers[1], numbers[2], numbers[3])
                                       : box_between(numbers),
                            .score = scores[first + box],
                            .index = first + box});
    }
    keep_best(candidates);
    const Candidates kept = sigma > 0 ? suppress_softly(std::move(candidates), suppression, sigma, score_threshold)
                                      : suppress(candidates, suppression);
    found.insert(found.end(), kept.begin(), kept.end());
  }
  if (settings.sort_by_score) keep_best(found);

  Tensor places(DType::int64, {std::ssize(found), 3});
  Tensor kept_scores(call.results[1].dtype, {std::ssize(found)});
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::size_t index = found[i].index;
    std::ranges::copy(std::array{index / count / classes, index / count % classes, index % count},
                      places.elements<Integer>().subspan(i * 3).begin());
    kept_scores.set_real(i, found[i].score);
  }
  return tensors_of(std::move(places), std::move(kept_scores));
}

Tensor evaluate(const prim::DetectionOutput& settings, const Call& call) {
  const Detector detector(settings, call);
  Tensor result(DType::float32, call.shape());
  std::span<float> rest = result.elements<float>();
  for (std::size_t image = 0; image < detector.images(); ++image) {
    for (const Candidate& found : detector.detect(image)) {
      rest[0] = static_cast<float>(image);
      rest[1] = static_cast<float>(settings.best_class_only ? found.label - 1 : found.label);
      rest[2] = found.score;
      write_box(settings.clip_after ? found.box.clipped(1, 1) : found.box, rest.first(7));
      rest = rest.subspan(7);
    }
  }
  if (!rest.empty()) rest[0] = -1;
  return converted(std::move(result), {call.type().dtype});
}

Tensors evaluate(const prim::Proposal& settings, const Call& call) {
  const Proposer proposer(settings, call);
  Tensor regions(DType::float32, call.shape());
  Tensor scores = zeros(call.results[1]);
  const auto rows = static_cast<std::size_t>(settings.kept);
  for (std::size_t image = 0; image < proposer.images(); ++image) {
    const Candidates kept = proposer.propose(image);
    const auto table = regions.elements<float>().subspan(image * rows * 5, rows * 5);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      table[i * 5] = static_cast<float>(image);
      write_box(kept[i].box, table.subspan(i * 5, 5));
      scores.set_real(image * rows + i, kept[i].score);
    }
    if (kept.size() < rows) table[kept.size() * 5] = -1;
  }
  return tensors_of(converted(std::move(regions), {call.type().dtype}), std::move(scores));
}

}  // namespace tl::runtime
