// The layers of Mask R-CNN and its kin: anchors, proposals, their features from a pyramid, and the detections.
#include <array>
#include <cmath>
#include <numbers>

#include "formats/openvino/lower/boxes.h"
#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

using prim::ReduceOp;
using prim::UnaryOp;

// The first two deltas move the centre by shares of the size, and the last two scale the size exponentially.
Var moved(Builder& b, Var boxes, Var deltas, double largest_exponent, double last_pixel) {
  const Var extents = extents_of(b, boxes, last_pixel);
  const Var centres =
      b.add(b.multiply(first_corners(b, deltas), extents), b.add(first_corners(b, boxes), b.multiply(extents, 0.5)));
  const Var growth = b.unary(UnaryOp::exp, b.minimum(last_corners(b, deltas), largest_exponent));
  const Var halves = b.multiply(b.multiply(growth, extents), 0.5);
  return b.concat({b.subtract(centres, halves), b.subtract(b.add(centres, halves), last_pixel)}, -1);
}

// Those columns of [images, 3 or 4], which holds a height, a width and scales, shaped to meet [images, boxes, ...].
Var image_facts(Builder& b, Var images, const prim::Integers& columns) {
  return unsqueeze(b, b.gather(images, b.list(columns), 1), {1});
}

struct Proposals {
  Var boxes;   // [images, count, 4]
  Var scores;  // [images, count]

  // Deltas are [images, anchors * 4, H, W], scores [images, anchors, H, W], and anchors [H, W, anchors, 4].
  static Proposals of(Builder& b, Var images, Var anchors, Var deltas, Var scores, double last_pixel) {
    const double largest_exponent = std::log(1000.0 / 16);
    const Var rows = b.reshape(b.to_channels_last(deltas), b.join_lists({b.sizes_of(deltas, {0}), {-1, 4}}));
    const Var boxes = moved(b, b.reshape(anchors, {-1, 4}), rows, largest_exponent, last_pixel);
    const Var edges = b.subtract(image_facts(b, images, {1, 0, 1, 0}), last_pixel);
    return {b.maximum(b.minimum(boxes, edges), 0), flatten_to_matrix(b, b.to_channels_last(scores), 1)};
  }

  Proposals best(Builder& b, std::int64_t count) const {
    const Vars found = b.emit_all(prim::TopK{.axis = 1}, {scores, b.index(count)});
    return {b.emit(prim::Gather{.axis = 1, .batch_rank = 1}, {boxes, found[1]}), found[0]};
  }

  Var is_smaller_than(Builder& b, Term least, double last_pixel) const {
    return b.reduce(ReduceOp::any, b.less(extents_of(b, boxes, last_pixel), least), {-1}, false);
  }
};

Var boxes_of(Builder& b, const Choices& found, Var boxes) {
  return b.emit(prim::GatherNd{}, {boxes, stack(b, {found.image, found.box}, 1)});
}

void generate_proposals(NodeLowering& n) {
  Builder& b = n.b;
  // The threshold shrinks only while it is above one half.
  if (n.real("nms_eta") < 1 && n.real("nms_threshold") > 0.5) n.refuse_value("nms_eta", number_text(n.real("nms_eta")));
  const Var images = n.input(0);
  const Overlap overlap{.threshold = n.real("nms_threshold"), .last_pixel = n.boolean("normalized") ? 0.0 : 1.0};
  const Proposals best = Proposals::of(b, images, n.input(1), n.input(2), n.input(3), overlap.last_pixel)
                             .best(b, n.integer("pre_nms_count"));
  const Var least = b.multiply(image_facts(b, images, {-1, 2}), n.real("min_size"));
  const Var scores = ruled_out_where(b, best.is_smaller_than(b, least, overlap.last_pixel), best.scores);
  const Choices found = suppress(b, best.boxes, unsqueeze(b, scores, {1}), n.integer("post_nms_count"), overlap);
  n.set_outputs({boxes_of(b, found, best.boxes), found.score,
                 b.convert(found.counts(b, b.sizes_of(images, {0})), type_attribute(n, "roi_num_type"))});
}

// A box that is too small stays, with the score 0. Sizes count the last pixel, but overlaps do not.
void proposals_of_one_image(NodeLowering& n) {
  Builder& b = n.b;
  const auto as_batch = [&](std::size_t index) { return unsqueeze(b, n.input(index), {0}); };
  Proposals all = Proposals::of(b, as_batch(0), n.input(1), as_batch(2), as_batch(3), 1);
  all.scores = b.select(all.is_smaller_than(b, n.real("min_size"), 1), 0, all.scores);
  const Proposals best = all.best(b, n.integer("pre_nms_count"));
  const std::int64_t count = n.integer("post_nms_count");
  const Choices found = suppress(b, best.boxes, unsqueeze(b, best.scores, {1}), count, {n.real("nms_threshold")});
  n.set_outputs({filled_up(b, boxes_of(b, found, best.boxes), count), filled_up(b, found.score, count)});
}

// Each class has boxes of its own, so it is suppressed as an image would be. Class 0 is the background.
void detections(NodeLowering& n) {
  Builder& b = n.b;
  // OpenVINO reads a box for each class whatever this says.
  n.ignore({"class_agnostic_box_regression"});
  const Var regions = n.input(0);
  const std::vector<double> weights = n.reals("deltas_weights");
  const Var deltas = b.divide(b.reshape(n.input(1), {-1, n.integer("num_classes"), 4}),
                              b.constant(Tensor::of_reals(b.dtype(regions), {std::ssize(weights)}, weights)));
  const Var boxes = b.maximum(moved(b, regions, b.transpose(deltas, {1, 0, 2}), n.real("max_delta_log_wh"), 1), 0);
  const Var is_empty = b.reduce(ReduceOp::any, b.less_equal(extents_of(b, regions, 0), 0), {-1}, false);
  Var scores = ruled_out_where(b, is_empty, b.transpose(n.input(2), {1, 0}));
  scores = ruled_out_where(b, b.less_equal(scores, n.real("score_threshold")), scores);
  scores = ruled_out_where(b, b.equal(unsqueeze(b, b.iota(b.sizes_of(scores, {0})), {1}), 0), scores);
  Choices found = suppress(b, boxes, unsqueeze(b, scores, {1}), n.integer("post_nms_count"),
                           {.threshold = n.real("nms_threshold"), .last_pixel = 1});
  // They are sorted by score only if some must go.
  const std::int64_t count = n.integer("max_detections_per_image");
  const Var keys = b.select(b.less(b.index(count), b.shape_of(found.score)), found.score, 0);
  found = found.rows(b, b.emit_all(prim::TopK{}, {keys, b.index(count)})[1]);
  n.set_outputs({filled_up(b, boxes_of(b, found, boxes), count),
                 filled_up(b, b.convert(found.image, DType::int32), count), filled_up(b, found.score, count),
                 b.full(DType::int32, {count}, 0)});
}

// A copy of the priors at the centre of each cell. The result has room for the feature map's cells, whatever the
// grid's.
void prior_grid(NodeLowering& n) {
  Builder& b = n.b;
  const Var priors = n.input(0);
  const auto centres = [&](std::int64_t axis, std::string_view size_name, std::string_view stride_name) {
    const Var size = n.integer(size_name) != 0 ? b.list({n.integer(size_name)}) : b.sizes_of(n.input(1), {axis});
    const auto real = [&](Var x) { return b.convert(x, b.dtype(priors)); };
    const Term stride = n.real(stride_name) != 0 ? Term(n.real(stride_name))
                                                 : b.divide(real(b.sizes_of(n.input(2), {axis})), real(size));
    const Var is_along = real(b.list({axis - 2, 3 - axis, axis - 2, 3 - axis}));
    return b.multiply(along_axis(b, b.multiply(b.add(real(b.iota(size)), 0.5), stride), axis - 2, 4), is_along);
  };
  const Var grid = b.reshape(b.add(b.add(priors, centres(3, "w", "stride_x")), centres(2, "h", "stride_y")), {-1, 4});
  const Var shape = b.join_lists({b.sizes_of(n.input(1), {2, 3}), b.sizes_of(priors, {0})});
  const Var missing = b.subtract(b.reduce(ReduceOp::product, shape, {0}, true), b.sizes_of(grid, {0}));
  const Var whole = b.pad(grid, {0, 0}, b.join_lists({missing, {0}}));
  n.set_output(n.boolean("flatten") ? whole : b.reshape(whole, b.join_lists({shape, {4}})));
}

// A region of 224 by 224 pixels reads level 2, and one of twice the size the next. One without an area reads zeros.
void region_features(NodeLowering& n) {
  Builder& b = n.b;
  require_neutral(n, "image_id");
  require_neutral(n, "distribute_rois_between_levels", 1);
  require_neutral(n, "preserve_rois_order", 1);
  const Var regions = n.input(0);
  const std::int64_t levels = static_cast<std::int64_t>(n.input_count()) - 1;
  const prim::Integers strides = n.integers("pyramid_scales");
  if (std::ssize(strides) < levels)
    fail_invalid("it has ", counted(strides.size(), "scale"), " for ", levels, " levels");
  const Var areas = areas_of(b, extents_of(b, regions, 0));
  const Var octaves =
      b.divide(b.unary(UnaryOp::log, b.add(b.divide(b.unary(UnaryOp::sqrt, areas), 224), 1e-6)), std::numbers::ln2);
  const Var wanted = b.clamp(b.round(b.add(octaves, 2), prim::Rounding::floor), 0, static_cast<double>(levels - 1));
  const std::int64_t size = n.integer("output_size");
  Var features =
      b.full(b.dtype(regions), b.join_lists({b.sizes_of(regions, {0}), {size, size}, b.sizes_of(n.input(1), {1})}), 0);
  for (std::size_t level = 0; std::cmp_less(level, levels); ++level) {
    const Var places = places_where(b, b.logical_and(b.equal(wanted, level), b.less(0, areas)));
    const prim::RoiAlign align{.height = size,
                               .width = size,
                               .samples = n.integer("sampling_ratio"),
                               .scale = 1 / static_cast<double>(strides[level]),
                               .offset_after = n.boolean("aligned") ? -0.5 : 0};
    const Var pooled =
        b.emit(align, {b.to_channels_last(n.input(level + 1)), b.gather(regions, places, 0), b.multiply(places, 0)});
    features = b.emit(prim::ScatterNd{}, {features, unsqueeze(b, places, {1}), pooled});
  }
  n.set_outputs({b.to_channels_first(features), regions});
}

void best_regions(NodeLowering& n) {
  Builder& b = n.b;
  const Var places = b.emit_all(prim::TopK{}, {n.input(1), b.index(n.integer("max_rois"))})[1];
  n.set_output(filled_up(b, b.gather(n.input(0), places, 0), n.integer("max_rois")));
}

constexpr auto regions_operators = std::to_array<Rule>({
    {"ExperimentalDetectronDetectionOutput", detections},
    {"ExperimentalDetectronGenerateProposalsSingleImage", proposals_of_one_image},
    {"ExperimentalDetectronPriorGridGenerator", prior_grid},
    {"ExperimentalDetectronROIFeatureExtractor", region_features},
    {"ExperimentalDetectronTopKROIs", best_regions},
    {"GenerateProposals", generate_proposals},
});

}  // namespace

Rules region_rules() { return regions_operators; }

}  // namespace tl::openvino
