#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"
#include "program/composite/prior_limits.h"

namespace tl::mslite {
namespace {

Var column(Builder& b, Var matrix, std::int64_t index) { return b.gather(matrix, b.index(index), 1); }

Vars lower_non_max_suppression(Operation& op) {
  Builder& b = op.b;
  const auto limit = [&](std::size_t index, DType dtype) {
    return index < op.input_count() ? op.input_as(index, dtype) : b.scalar(dtype, 0);
  };
  const prim::NonMaxSuppression suppression{.boxes_are_centered = op.n.integer("center_point_box") != 0};
  // TensorFlow's form has one image and one class, and gives only the boxes' numbers.
  const bool is_single = b.rank(op.input(0)) == 2;
  const Var boxes = is_single ? unsqueeze(b, op.input(0), {0}) : op.input(0);
  const Var scores = is_single ? b.reshape(op.input(1), {1, 1, -1}) : op.input(1);
  const Var kept =
      b.emit(suppression, {boxes, scores, limit(2, DType::int64), limit(3, DType::float32), limit(4, DType::float32)});
  return {as_int32(b, is_single ? column(b, kept, 2) : kept)};
}

// [boxes, 4] of y1, x1, y2, x2, from offsets to anchors of y, x, height, width.
Var decode_boxes(Operation& op) {
  Builder& b = op.b;
  const std::vector<double> scale = op.n.reals("scale");
  if (scale.size() != 4) fail_invalid("its scale has ", counted(scale.size(), "element"), ", but needs 4");
  const Var divisors = b.constant(Tensor::of_reals(DType::float32, {4}, {scale[3], scale[2], scale[0], scale[1]}));
  const Vars offsets = split_evenly(b, b.divide(b.reshape(op.input(0), {-1, 4}), divisors), 1, 2);
  const Vars anchors = split_evenly(b, b.reshape(op.input(2), {-1, 4}), 1, 2);
  const Var centres = b.add(b.multiply(offsets[0], anchors[1]), anchors[0]);
  const Var halves = b.multiply(b.multiply(b.unary(prim::UnaryOp::exp, offsets[1]), 0.5), anchors[1]);
  return b.concat({b.subtract(centres, halves), b.add(centres, halves)}, 1);
}

// Rows of image, class and box, best first, and their scores. `scores` is [boxes, classes].
Vars suppress(Operation& op, Var boxes, Var scores, std::int64_t most_per_class) {
  Builder& b = op.b;
  // A score equal to the threshold counts.
  const float threshold =
      std::nextafter(static_cast<float>(op.n.real("nms_score_threshold")), std::numeric_limits<float>::lowest());
  return b.emit_all(prim::NonMaxSuppression{.sort_by_score = true},
                    {unsqueeze(b, boxes, {0}), unsqueeze(b, b.transpose(scores, {1, 0}), {0}), b.index(most_per_class),
                     b.scalar(DType::float32, op.n.real("nms_iou_threshold")), b.scalar(DType::float32, threshold)});
}

// Each has one entry for each detection.
struct Detections {
  Var boxes;
  Var classes;
  Var scores;
};

Detections detect_by_class(Operation& op, Var boxes, Var scores) {
  Builder& b = op.b;
  const Vars kept = suppress(op, boxes, scores, op.n.integer("detections_per_class"));
  const std::int64_t most = op.n.integer("max_detections");
  const Var rows = b.slice(kept[0], 0, 0, most);
  return {column(b, rows, 2), column(b, rows, 1), b.slice(kept[1], 0, 0, most)};
}

// Each box competes with its best score, and is then reported once for each of its best classes.
Detections detect_by_box(Operation& op, Var boxes, Var scores) {
  Builder& b = op.b;
  const Vars best = b.emit_all(prim::TopK{.axis = 1}, {scores, b.index(op.n.integer("max_classes_per_detection"))});
  const Var kept = column(b, suppress(op, boxes, b.slice(best[0], 1, 0, 1), op.n.integer("max_detections"))[0], 2);
  const Var classes = b.gather(best[1], kept, 0);
  const auto flat = [&](Var x) { return b.reshape(x, {-1}); };
  return {flat(b.broadcast(unsqueeze(b, kept, {1}), b.shape_of(classes))), flat(classes),
          flat(b.gather(best[0], kept, 0))};
}

Vars lower_detection_post_process(Operation& op) {
  Builder& b = op.b;
  NodeLowering& n = op.n;
  n.ignore({"input_size", "out_quantized", "detections_per_class"});
  const Var boxes = decode_boxes(op);
  // Any classes before the counted ones are background.
  const Var scores =
      b.slice(squeeze(b, op.input(1), {0}), 1, checked_multiply(n.integer("num_classes"), -1), slice_end);
  const Detections found = (n.boolean("use_regular_nms") ? detect_by_class : detect_by_box)(op, boxes, scores);

  const std::int64_t room = checked_multiply(n.integer("max_detections"), n.integer("max_classes_per_detection"));
  const Var count = b.shape_of(found.scores);
  const Var spare = b.subtract(room, count);
  const auto filled = [&](Var list) {
    return b.reshape(b.pad(b.convert(list, DType::float32), {0}, spare), {1, room});
  };
  const Var corners = b.pad(b.gather(boxes, found.boxes, 0), {0, 0}, b.join_lists({spare, {0}}));
  return {b.reshape(corners, {1, room, 4}), filled(found.classes), filled(found.scores),
          b.convert(count, DType::float32)};
}

// The widths and heights, in pixels, of the boxes that share a centre.
std::vector<double> prior_sizes(NodeLowering& n) {
  constexpr double tolerance = 1e-6;
  const bool flips = n.boolean("flip");
  std::vector<double> ratios{1};
  const std::vector<double> stated = n.reals("aspect_ratios");
  require_ratio_count(stated.size());
  for (const double ratio : stated) {
    if (std::ranges::any_of(ratios, [&](double known) { return std::abs(known - ratio) < tolerance; })) continue;
    ratios.push_back(ratio);
    if (flips) ratios.push_back(1 / ratio);
  }
  const std::vector<double> smallest = n.reals("min_sizes");
  const std::vector<double> largest = n.reals("max_sizes");
  if (!largest.empty() && largest.size() != smallest.size())
    fail_invalid("its min_sizes and max_sizes differ in length");
  require_prior_count((std::uint64_t{smallest.size()} * ratios.size()) + largest.size());
  std::vector<double> sizes;
  for (std::size_t i = 0; i < smallest.size(); ++i) {
    sizes.insert(sizes.end(), 2, smallest[i]);
    if (!largest.empty()) sizes.insert(sizes.end(), 2, std::sqrt(smallest[i] * largest[i]));
    for (const double ratio : std::span(ratios).subspan(1)) {
      sizes.insert(sizes.end(), {smallest[i] * std::sqrt(ratio), smallest[i] / std::sqrt(ratio)});
    }
  }
  return sizes;
}

// All boxes as x1, y1, x2, y2 in shares of the image, then the variances once for each box.
Vars lower_prior_box(Operation& op) {
  Builder& b = op.b;
  NodeLowering& n = op.n;
  // The runtime's clipping has no effect.
  n.ignore({"clip", "image_size_w", "image_size_h"});
  const auto reals = [&](const std::vector<double>& values) {
    return b.constant(Tensor::of_reals(DType::float32, {std::ssize(values)}, values));
  };
  const auto step = [&](std::string_view stated, std::string_view image_size, std::int64_t axis) {
    if (n.real(stated) > 0) return n.real(stated);
    const std::int64_t pixels = n.integer(image_size) > 0 ? n.integer(image_size) : b.dim(n.input(1), axis);
    return static_cast<double>(pixels) / static_cast<double>(b.dim(n.input(0), axis));
  };
  const Var grid = b.sizes_of(n.input(0), {1, 2});
  const auto places = [&](std::int64_t axis) {
    return b.broadcast(along_axis(b, b.iota(b.sizes_of(n.input(0), {axis + 1})), axis, 2), grid);
  };
  const Var cells = b.reshape(b.convert(stack(b, {places(1), places(0)}, 2), DType::float32), {-1, 1, 2});
  const Var centres = b.add(cells, n.real("offset"));
  const Var steps = reals({step("step_w", "image_size_w", 2), step("step_h", "image_size_h", 1)});
  const Var halves = b.multiply(b.divide(b.reshape(reals(prior_sizes(n)), {-1, 2}), steps), 0.5);
  const Var extent = b.convert(b.sizes_of(n.input(0), {2, 1, 2, 1}), DType::float32);
  const Var boxes = b.divide(b.concat({b.subtract(centres, halves), b.add(centres, halves)}, 2), extent);
  const Var variances = b.broadcast(reals(n.reals("variances")), b.shape_of(boxes));
  return {b.reshape(b.concat({boxes, variances}, 0), {1, -1, 1, 2})};
}

constexpr auto detection_operators = std::to_array<Rule>({
    {"DetectionPostProcess", lower_detection_post_process},
    {"NonMaxSuppression", lower_non_max_suppression},
    {"PriorBox", lower_prior_box},
});

}  // namespace

Rules detection_rules() { return detection_operators; }

}  // namespace tl::mslite
