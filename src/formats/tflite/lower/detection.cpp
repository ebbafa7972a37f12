// Non-maximum suppression. The results have a fixed size: zeros follow the last box, and a count says where.
#include <array>
#include <cmath>
#include <limits>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::tflite {
namespace {

// With `size` entries on its first axis.
Var filled_up(Builder& b, Var x, Var size) {
  const prim::Integers none(static_cast<std::size_t>(b.rank(x)));
  const Var missing = b.join_lists({b.subtract(size, b.sizes_of(x, {0})), prim::Integers(none.size() - 1)});
  return b.reshape(b.pad(x, none, missing), b.join_lists({size, b.slice(b.shape_of(x), 0, 1, slice_end)}));
}

Var column_of(Builder& b, Var rows, std::int64_t column) { return b.gather(rows, b.index(column), 1); }

template <bool is_soft>
void suppress(NodeLowering& n) {
  Builder& b = n.b;
  const Vars kept = b.emit_all(prim::NonMaxSuppression{.suppress_at_threshold = true},
                               {unsqueeze(b, n.input(0), {0}), unsqueeze(b, n.input(1), {0, 1}), n.input(2), n.input(3),
                                n.input(4), is_soft ? n.input(5) : Var{}});
  const Var size = list_input(n, 2);
  const Var indices = as_int32(b, filled_up(b, column_of(b, kept[0], 2), size));
  const Var count = as_int32(b, as_scalar(b, b.sizes_of(kept[0], {0})));
  n.set_outputs(is_soft ? Vars{indices, filled_up(b, kept[1], size), count} : Vars{indices, count});
}

// [boxes, 4] of top, left, bottom and right.
Var decoded_boxes(NodeLowering& n) {
  Builder& b = n.b;
  const Var encodings = b.convert(squeeze(b, real_input(n, 0), {0}), DType::float64);
  const Var anchors = b.convert(real_input(n, 2), DType::float64);
  const auto scaled = [&](std::int64_t first, std::string_view down, std::string_view across) {
    const Tensor scales = Tensor::of_reals(DType::float32, {2}, {n.real(down), n.real(across)});
    return b.divide(b.slice(encodings, 1, first, first + 2), b.constant(scales.converted(DType::float64)));
  };
  const Var sizes = b.slice(anchors, 1, 2, 4);
  const Var centers =
      b.convert(b.add(b.multiply(scaled(0, "y_scale", "x_scale"), sizes), b.slice(anchors, 1, 0, 2)), DType::float32);
  const Var growth = b.unary(prim::UnaryOp::exp, scaled(2, "h_scale", "w_scale"));
  const Var halves = b.convert(b.multiply(b.multiply(growth, 0.5), sizes), DType::float32);
  return b.concat({b.subtract(centers, halves), b.add(centers, halves)}, 1);
}

// Each is [detections, classes of a detection].
struct Detections {
  Var boxes;
  Var classes;
  Var scores;
};

// `scores` is [classes, boxes]. Gives the best rows of (0, class, box), and their scores.
Vars best_boxes(NodeLowering& n, Var boxes, Var scores, std::int64_t most_of_a_class) {
  Builder& b = n.b;
  // A score that equals the threshold is kept.
  const float threshold =
      std::nextafter(static_cast<float>(n.real("nms_score_threshold")), -std::numeric_limits<float>::infinity());
  const Vars kept =
      b.emit_all(prim::NonMaxSuppression{.sort_by_score = true},
                 {unsqueeze(b, boxes, {0}), unsqueeze(b, scores, {0}), b.index(most_of_a_class),
                  b.scalar(DType::float32, n.real("nms_iou_threshold")), b.scalar(DType::float32, threshold)});
  const std::int64_t most = n.integer("max_detections");
  return {b.slice(kept[0], 0, 0, most), b.slice(kept[1], 0, 0, most)};
}

Detections detect_by_class(NodeLowering& n, Var boxes, Var scores) {
  Builder& b = n.b;
  const Vars kept = best_boxes(n, boxes, b.transpose(scores, {1, 0}),
                               std::min(n.integer("detections_per_class"), n.integer("max_detections")));
  return {b.slice(kept[0], 1, 2, 3), b.slice(kept[0], 1, 1, 2), unsqueeze(b, kept[1], {1})};
}

Detections detect_by_best_score(NodeLowering& n, Var boxes, Var scores, std::int64_t classes) {
  Builder& b = n.b;
  const Var best = unsqueeze(b, b.reduce(prim::ReduceOp::max, scores, {1}, false), {0});
  const Var chosen = column_of(b, best_boxes(n, boxes, best, n.integer("max_detections"))[0], 2);
  const Vars top = b.emit_all(prim::TopK{.axis = 1}, {b.gather(scores, chosen, 0), b.index(classes)});
  return {b.broadcast(unsqueeze(b, chosen, {1}), {classes}), top[1], top[0]};
}

void detect(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"detections_per_class", "_output_quantized", "_support_output_type_float_in_quantized_op"});
  const std::int64_t classes = n.integer("num_classes");
  const std::int64_t classes_each = n.integer("max_classes_per_detection");
  if (classes < 1 || classes_each < 1 || n.integer("max_detections") < 0)
    fail_invalid("its numbers of classes and detections must be positive");
  if (classes_each > classes) fail_unsupported("more classes for each detection than there are");
  const Var boxes = decoded_boxes(n);
  // A background class comes first, if there is one.
  const Var scores = b.slice(squeeze(b, real_input(n, 1), {0}), 1, -classes, slice_end);
  const Detections found = n.boolean("use_regular_nms") ? detect_by_class(n, boxes, scores)
                                                        : detect_by_best_score(n, boxes, scores, classes_each);
  const Var size = b.list({checked_multiply(n.integer("max_detections"), classes_each)});
  const auto result = [&](Var x) {
    return unsqueeze(b, filled_up(b, b.convert(flatten(b, x, 0, 1), DType::float32), size), {0});
  };
  n.set_outputs({result(b.gather(boxes, found.boxes, 0)), result(found.classes), result(found.scores),
                 b.convert(b.sizes_of(found.scores, {0}), DType::float32)});
}

constexpr auto detection_operators = std::to_array<Rule>({
    {"NON_MAX_SUPPRESSION_V4", suppress<false>},
    {"NON_MAX_SUPPRESSION_V5", suppress<true>},
    {"TFLite_Detection_PostProcess", detect},
});

}  // namespace

Rules detection_rules() { return detection_operators; }

}  // namespace tl::tflite
