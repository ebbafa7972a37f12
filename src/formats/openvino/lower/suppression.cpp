// PaddlePaddle's two ends of a detector, which give whole detections and not only the numbers of boxes.
#include <array>

#include "formats/openvino/lower/boxes.h"
#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

using prim::ReduceOp;

double last_pixel_of(NodeLowering& n) { return n.boolean("normalized") ? 0 : 1; }

// A negative count is no limit.
Var limit_of(NodeLowering& n, std::string_view name) {
  return n.b.index(n.integer(name) < 0 ? slice_end : n.integer(name));
}

// The scores are [images, classes, boxes].
Var without_background(NodeLowering& n, Var scores) {
  Builder& b = n.b;
  const Var labels = along_axis(b, b.iota(b.sizes_of(scores, {1})), 1, 3);
  return ruled_out_where(b, b.equal(labels, b.index(n.integer("background_class"))), scores);
}

// `found` is by image and class. Its column `box` numbers the rows of `boxes`, and is also what the layer reports.
void set_detections(NodeLowering& n, Choices found, Var boxes, Var image_count) {
  Builder& b = n.b;
  found = found.best_first(b).ascending_by(b, &Choices::image);
  const Var ranks = b.subtract(b.iota(b.shape_of(found.image)), b.gather(found.starts(b, image_count), found.image, 0));
  found = found.rows(b, places_where(b, b.less(ranks, limit_of(n, "keep_top_k"))));
  const Var counts = found.counts(b, image_count);

  const std::string order = lower_case(n.text("sort_result_type"));
  const bool is_across_images = n.boolean("sort_result_across_batch");
  if (order == "score" && is_across_images) found = found.best_first(b);
  // Within an image, OpenVINO's MatrixNms keeps to the order of the scores whatever is asked.
  if (order == "classid" && (is_across_images || !equal_ignoring_case(n.type(), "MatrixNms"))) {
    found = found.ascending_by(b, &Choices::label);
    if (!is_across_images) found = found.ascending_by(b, &Choices::image);
  }

  const Var heads = stack(b, {b.convert(found.label, b.dtype(found.score)), found.score}, 1);
  const DType index_type = type_attribute(n, "output_type", "i64");
  n.set_outputs({b.concat({heads, b.gather(b.reshape(boxes, {-1, 4}), found.box, 0)}, 1),
                 b.convert(unsqueeze(b, found.box, {1}), index_type), b.convert(counts, index_type)});
}

Choices suppress_best(NodeLowering& n, Var boxes, Var scores) {
  Builder& b = n.b;
  const Overlap overlap{n.real("iou_threshold"), true, last_pixel_of(n)};
  // The threshold shrinks with each box that is kept, for as long as it is above one half.
  if (n.real("nms_eta") < 1 && overlap.threshold > 0.5) n.refuse_value("nms_eta", number_text(n.real("nms_eta")));
  scores = ruled_out_where(b, b.less(scores, n.real("score_threshold")), scores);
  if (n.integer("nms_top_k") >= 0) {
    const Vars best = b.emit_all(prim::TopK{.axis = 2}, {scores, limit_of(n, "nms_top_k")});
    const Var none = ruled_out_where(b, b.scalar(DType::boolean, 1), scores);
    scores = b.emit(prim::ScatterElements{.axis = 2}, {none, best[1], best[0]});
  }
  return suppress(b, boxes, scores, -1, overlap);
}

// Boxes are [classes, boxes, 4] and scores [classes, boxes]; the third input says how many belong to each image.
void multiclass_with_own_boxes(NodeLowering& n) {
  Builder& b = n.b;
  const Var boxes = n.input(0);
  const Var ends = b.emit(prim::CumulativeSum{}, {b.convert(n.input(2), DType::int64)});
  const Var images = b.shape_of(ends);
  const Var classes = b.sizes_of(boxes, {0});
  const Var count = b.sizes_of(boxes, {1});
  const Var owners = b.emit(prim::SearchSorted{.counts_equal = true}, {ends, b.iota(count)});
  const Var is_foreign = b.binary(prim::BinaryOp::not_equal, owners, along_axis(b, b.iota(images), 0, 3));
  const Var scores = without_background(n, ruled_out_where(b, is_foreign, n.input(1)));
  // Each class of each image is suppressed as an image of its own.
  const Var repeated = b.emit(prim::Tile{}, {boxes, b.join_lists({images, {1, 1}})});
  Choices found = suppress_best(n, repeated, unsqueeze(b, flatten(b, scores, 0, 1), {1}));
  found.label = b.binary(prim::BinaryOp::remainder, found.image, classes);
  found.image = b.divide(found.image, classes);
  found.box = b.add(b.multiply(found.box, classes), found.label);
  set_detections(n, found, b.transpose(boxes, {1, 0, 2}), images);
}

void set_detections_of_shared_boxes(NodeLowering& n, Choices found) {
  Builder& b = n.b;
  found.box = b.add(b.multiply(found.image, b.sizes_of(n.input(0), {1})), found.box);
  set_detections(n, found, n.input(0), b.sizes_of(n.input(0), {0}));
}

void multiclass(NodeLowering& n) {
  if (n.b.rank(n.input(1)) == 2) return multiclass_with_own_boxes(n);
  set_detections_of_shared_boxes(n, suppress_best(n, n.input(0), without_background(n, n.input(1))));
}

// Of each box with each, as intersection over union.
Var overlaps_of(Builder& b, Var boxes, double last_pixel) {
  const auto among_pairs = [&](prim::BinaryOp op, Var x) { return b.binary(op, unsqueeze(b, x, {1}), x); };
  const Var gaps = b.subtract(among_pairs(prim::BinaryOp::minimum, last_corners(b, boxes)),
                              among_pairs(prim::BinaryOp::maximum, first_corners(b, boxes)));
  const Var shared = areas_of(b, b.select(b.less(gaps, 0), 0, b.add(gaps, last_pixel)));
  const Var united =
      b.subtract(among_pairs(prim::BinaryOp::add, areas_of(b, extents_of(b, boxes, last_pixel))), shared);
  return b.select(b.less(0, shared), b.divide(shared, united), 0);
}

// For boxes that come best first. Each better box lowers a score, and the less so the more it is overlapped itself.
Var decays_of(NodeLowering& n, Var boxes) {
  constexpr double least_divisor = 1e-10;
  Builder& b = n.b;
  const Var places = b.iota(b.sizes_of(boxes, {0}));
  const Var is_better = b.less(places, unsqueeze(b, places, {1}));
  const Var overlaps = b.select(is_better, overlaps_of(b, boxes, last_pixel_of(n)), 0);
  const Var worst = b.reduce(ReduceOp::max, overlaps, {1}, false);
  const Var exponents =
      b.multiply(b.subtract(b.multiply(worst, worst), b.multiply(overlaps, overlaps)), n.real("gaussian_sigma"));
  const Var decays = n.choice<bool>("decay_function", {{"linear", false}, {"gaussian", true}})
                         ? b.unary(prim::UnaryOp::exp, exponents)
                         : b.divide(b.subtract(1, overlaps), b.add(b.subtract(1, worst), least_divisor));
  return b.reduce(ReduceOp::min, b.select(is_better, decays, 1), {1}, false);
}

// One class of one image at a time, so that only its candidates are compared.
void matrix(NodeLowering& n) {
  Builder& b = n.b;
  const Var scores = without_background(n, n.input(1));
  const Var rows = flatten(b, scores, 0, 1);
  const auto lower_row = [&](Var step, const Vars& /*carried*/) {
    const Var row = b.gather(rows, step, 0);
    const Var candidates = places_where(b, b.less(n.real("score_threshold"), row));
    const Vars best = b.emit_all(prim::TopK{}, {b.gather(row, candidates, 0), limit_of(n, "nms_top_k")});
    const Var places = b.gather(candidates, best[1], 0);
    const Var image = b.divide(step, b.reshape(b.sizes_of(scores, {1}), prim::Integers{}));
    const Var lowered = b.multiply(best[0], decays_of(n, b.gather(b.gather(n.input(0), image, 0), places, 0)));
    return Vars{
        b.emit(prim::ScatterElements{}, {ruled_out_where(b, b.scalar(DType::boolean, 1), row), places, lowered})};
  };
  const Var lowered = b.reshape(b.repeat(b.sizes_of(rows, {0}), {}, lower_row, {{}})[0], b.shape_of(scores));
  const Var places = b.emit(prim::NonZero{}, {b.less(n.real("post_threshold"), lowered)});
  const Vars columns = unstack(b, places, 0);
  set_detections_of_shared_boxes(
      n, {columns[0], columns[1], columns[2], b.emit(prim::GatherNd{}, {lowered, b.transpose(places, {1, 0})})});
}

constexpr auto suppression_operators = std::to_array<Rule>({{"MatrixNms", matrix}, {"MulticlassNms", multiclass}});

}  // namespace

Rules suppression_rules() { return suppression_operators; }

}  // namespace tl::openvino
