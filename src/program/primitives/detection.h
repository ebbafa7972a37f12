// Real operands have one type, which the real results share. Images are [N, H, W, C].
#pragma once

#include "program/primitives/common.h"

namespace tl::prim {

// (boxes [N, B, 4], scores [N, C, B], max_per_class, iou_threshold, score_threshold, soft_sigma?)
//   -> (int64 [count, 3] of image, class and box; their scores [count])
// The last four have one element. Boxes are two opposite corners, or centre and size. A box is kept if its score is
// above the score threshold; it is suppressed by a kept one that overlaps it by more than the IoU threshold.
// With sigma > 0, a kept box scales the others' scores by exp(-iou^2 / (2 sigma)).
struct NonMaxSuppression {
  bool boxes_are_centered = false;
  bool sort_by_score = false;          // Over all images and classes. Otherwise by image, class and then score.
  bool suppress_at_threshold = false;  // An overlap equal to the threshold suppresses too.
};

enum class RoiMode : std::uint8_t {
  max,       // Over bins of whole cells, between corners that are scaled and rounded.
  bilinear,  // One sample a bin, from corner to corner; the corners are in 0..1.
};

// (image, regions [R, 5] of image, x1, y1, x2, y2) -> [R, height, width, C]
struct RoiPool {
  RoiMode mode = RoiMode::max;
  std::int64_t height = 1;
  std::int64_t width = 1;
  double scale = 1;
};

// (image, regions [R, 4] of x1, y1, x2, y2, integer images [R]) -> [R, height, width, C]
// A corner lies at (corner + offset_before) * scale + offset_after.
struct RoiAlign {
  std::int64_t height = 1;
  std::int64_t width = 1;
  std::int64_t samples = 0;  // Along each side of a bin; 0 for as many as the bin has cells.
  double scale = 1;
  double offset_before = 0;
  double offset_after = 0;
  bool at_least_one_cell = true;  // A smaller region is widened.
  bool takes_max = false;         // Of the samples, not their mean.
};

// (image, regions [R, 5]) -> [R, size, size, channels]: position-sensitive pooling, where each bin has channels of its
// own. C is channels * size^2 or, if bilinear, channels * bins_x * bins_y.
struct PositionSensitiveRoiPool {
  std::int64_t channels = 1;
  std::int64_t size = 1;
  double scale = 1;
  bool is_bilinear = false;
  std::int64_t bins_x = 1;
  std::int64_t bins_y = 1;
};

enum class SampleMode : std::uint8_t { nearest, bilinear, bicubic };
enum class SamplePadding : std::uint8_t { zeros, border, reflection };

// (image, grid [N, h, w, 2] of x and y in -1..1) -> [N, h, w, C]
struct GridSample {
  SampleMode mode = SampleMode::bilinear;
  SamplePadding padding = SamplePadding::zeros;
  bool align_corners = false;
};

// The end of a single-shot detector.
// (offsets [N, P * 4 * (1 or classes)], confidences [N, P * classes], priors [1 or N, 1 or 2, P * (4 or 5)],
//  refinement confidences [N, P * 2]?, refinement offsets?) -> [1, 1, rows, 7]
// A row is image, class, score, x1, y1, x2, y2. After the last comes one whose image is -1, and then zeros.
struct DetectionOutput {
  std::int64_t background_class = 0;
  std::int64_t top_k = -1;       // For each class, before suppression.
  std::int64_t keep_top_k = -1;  // For each image, after it.
  double confidence_threshold = 0;
  double iou_threshold = 0;
  double objectness_threshold = 0;
  std::int64_t image_height = 1;
  std::int64_t image_width = 1;
  bool offsets_are_centered = false;
  bool offsets_include_variance = false;
  bool classes_share_boxes = true;
  bool priors_are_normalized = false;  // Otherwise they are in pixels, after one number that is skipped.
  bool clip_before = false;
  bool clip_after = false;
  bool best_class_only = false;  // A box competes only in its best class, and classes are reported less one.
};

// The region proposals of Faster R-CNN.
// (scores [N, H, W, 2 A], offsets [N, H, W, 4 A], image [height, width, scale, width's scale?], anchors [A, 4])
//   -> (regions [N * kept, 5], their scores [N * kept]). After an image's last region comes one whose image is -1.
struct Proposal {
  std::int64_t stride = 1;
  std::int64_t min_size = 0;
  std::int64_t candidates = 1;
  std::int64_t kept = 1;
  double iou_threshold = 0;
  double coordinate_scale = 1;
  double size_scale = 1;
  bool is_tensorflow = false;  // x and y change places, anchors are clipped, and sizes do not count the last pixel.
  bool clip_before = true;
  bool clip_after = false;
  bool normalize = false;
};

}  // namespace tl::prim
