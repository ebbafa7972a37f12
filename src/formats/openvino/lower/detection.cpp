// The layers that end a detector, and those that read regions of an image.
#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

using prim::UnaryOp;

bool is_stored(const NodeLowering& n, std::string_view name) {
  return std::ranges::any_of(n.model[n.node.attributes], [&](const Attribute& attribute) {
    return attribute.name == name && !attribute.is_default;
  });
}

void lower_detection_output(NodeLowering& n) {
  Builder& b = n.b;
  // Caffe's settings for drawing and saving results, which old converters copied.
  n.ignore({"visualize", "visualize_threshold", "save_file", "output_directory", "output_name_prefix", "output_format",
            "label_map_file", "name_size_file", "num_test_image", "prob", "resize_mode", "height", "width",
            "height_scale", "width_scale", "pad_mode", "pad_value", "interp_mode"});
  require_neutral(n, "eta", 1);
  const prim::Integers keep_top_k = n.integers("keep_top_k");
  if (keep_top_k.empty()) fail_invalid("attribute keep_top_k is missing");
  const bool clips = n.boolean("clip", false);
  const prim::DetectionOutput settings{
      .background_class = n.integer("background_label_id", 0),
      .top_k = n.integer("top_k", -1),
      .keep_top_k = keep_top_k.front(),
      .confidence_threshold = n.real("confidence_threshold", 0),
      .iou_threshold = n.real("nms_threshold"),
      .objectness_threshold = n.real("objectness_score", 0),
      .image_height = n.integer("input_height", 1),
      .image_width = n.integer("input_width", 1),
      .offsets_are_centered = n.choice<bool>(
          "code_type", {{"caffe.PriorBoxParameter.CORNER", false}, {"caffe.PriorBoxParameter.CENTER_SIZE", true}}),
      .offsets_include_variance = n.boolean("variance_encoded_in_target", false),
      .classes_share_boxes = n.boolean("share_location", true),
      // Before the opsets, priors were normalised unless the layer said otherwise.
      .priors_are_normalized = n.boolean("normalized", false) || (opset_of(n) == 0 && !is_stored(n, "normalized")),
      .clip_before = n.boolean("clip_before_nms", false) || clips,
      .clip_after = n.boolean("clip_after_nms", false),
      .best_class_only = n.boolean("decrease_label_id", false)};
  Vars inputs = n.inputs();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] =
        b.convert(i == 2 ? flatten(b, inputs[i], 2, -1) : flatten_to_matrix(b, inputs[i], 1), b.dtype(inputs[0]));
  }
  n.set_output(b.emit(settings, inputs));
  const std::int64_t classes = n.integer("num_classes", 0);
  const std::int64_t priors = b.dims(inputs[2])[2] / (settings.priors_are_normalized ? 4 : 5);
  const std::int64_t confidences = b.dims(inputs[1])[1];
  if (classes > 0 && priors > 0 && confidences > 0 && confidences / priors != classes) {
    fail_invalid("num_classes is ", classes, ", but there are confidences for ", confidences / priors);
  }
}

// One row of corners for each ratio and scale, around the first cell.
Tensor anchors_of(NodeLowering& n, bool is_tensorflow) {
  const auto base = static_cast<float>(n.integer("base_size"));
  const float last_pixel = is_tensorflow ? 0 : 1;
  const float center = is_tensorflow ? 0 : (base - 1) / 2;
  const auto whole = [&](float size) { return is_tensorflow ? size : std::round(size); };
  const std::vector<double> ratios = n.reals("ratio");
  const std::vector<double> scales = n.reals("scale");
  Tensor anchors(DType::float32, {checked_multiply(std::ssize(ratios), std::ssize(scales)), 4});
  auto next = anchors.elements<float>().begin();
  for (const double ratio : ratios) {
    const float width = whole(std::sqrt(base * base / static_cast<float>(ratio)));
    const float height = whole(width * static_cast<float>(ratio));
    for (const double scale : scales) {
      const float x = (width * static_cast<float>(scale) - last_pixel) / 2;
      const float y = (height * static_cast<float>(scale) - last_pixel) / 2;
      next = std::ranges::copy(std::array{center - x, center - y, center + x, center + y}, next).out;
    }
  }
  return anchors;
}

void lower_proposal(NodeLowering& n) {
  Builder& b = n.b;
  require_neutral(n, "for_deformable");
  const prim::Proposal settings{
      .stride = n.integer("feat_stride"),
      .min_size = n.integer("min_size"),
      .candidates = n.integer("pre_nms_topn"),
      .kept = n.integer("post_nms_topn"),
      .iou_threshold = n.real("nms_thresh"),
      .coordinate_scale = n.real("box_coordinate_scale", 1),
      .size_scale = n.real("box_size_scale", 1),
      .is_tensorflow = n.choice<bool>("framework", {{"", false}, {"caffe", false}, {"tensorflow", true}}, ""),
      .clip_before = n.boolean("clip_before_nms", true),
      .clip_after = n.boolean("clip_after_nms", false),
      .normalize = n.boolean("normalize", false)};
  const Var anchors = b.convert(b.constant(anchors_of(n, settings.is_tensorflow)), b.dtype(n.input(0)));
  n.set_outputs(
      b.emit_all(settings, {b.to_channels_last(n.input(0)), b.to_channels_last(n.input(1)), n.input(2), anchors}));
}

// Before the opsets every shape was fixed, so rows of -1 fill what is not used.
Var with_stated_rows(NodeLowering& n, Var rows) {
  Builder& b = n.b;
  const Shape stated = n.stated_output_type().shape.value_or(Shape{});
  if (stated.size() != 2 || stated[0] < 0) return rows;
  const Var longer = b.concat({rows, b.full(b.dtype(rows), stated, -1)}, 0);
  return b.reshape(b.slice(longer, 0, 0, stated[0]), stated);
}

void lower_non_max_suppression(NodeLowering& n) {
  Builder& b = n.b;
  const auto operand = [&](std::size_t index, DType dtype) {
    const Var given = n.optional_input(index);
    return given ? b.convert(given, dtype) : b.scalar(dtype, 0);
  };
  const Var scores = n.input(1);
  const Var sigma = operand(5, DType::float32);
  // Soft suppression takes the place of the threshold.
  const Var threshold = b.select(b.less(0, sigma), std::numeric_limits<float>::infinity(), operand(3, DType::float32));
  const prim::NonMaxSuppression settings{
      .boxes_are_centered = n.choice<bool>("box_encoding", {{"corner", false}, {"center", true}}, "corner") ||
                            n.boolean("center_point_box", false),
      .sort_by_score = n.boolean("sort_result_descending", true),
      .suppress_at_threshold = true};
  const Vars found = b.emit_all(settings, {b.convert(n.input(0), b.dtype(scores)), scores, operand(2, DType::int64),
                                           threshold, operand(4, DType::float32), sigma});
  const DType index_type = opset_of(n) == 0 ? DType::int32 : type_attribute(n, "output_type", "i64");
  const Var image_and_class = b.convert(b.slice(found[0], 1, 0, 2), b.dtype(scores));
  n.set_outputs({b.convert(opset_of(n) == 0 ? with_stated_rows(n, found[0]) : found[0], index_type),
                 b.concat({image_and_class, unsqueeze(b, found[1], {1})}, 1),
                 b.convert(b.sizes_of(found[0], {0}), index_type)});
}

// Each region's channels are its box, its objectness and its classes.
void lower_region_yolo(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"anchors", "num", "mask", "axis", "end_axis"});
  const Var x = n.input(0);
  const bool takes_softmax = n.boolean("do_softmax", true);
  const std::int64_t regions = takes_softmax ? n.integer("num") : std::ssize(n.integers("mask"));
  const std::int64_t coordinates = n.integer("coords");
  const std::int64_t classes = n.integer("classes");
  if (b.rank(x) != 4) fail_invalid("the input has the shape ", shape_text(b.dims(x)), ", not one of rank 4");
  const prim::Integers region_shape{regions, checked_add(checked_add(coordinates, classes), 1)};
  const Var split = b.reshape(x, b.join_lists({b.sizes_of(x, {0}), region_shape, b.sizes_of(x, {2, 3})}));
  const Vars parts = split_sizes(b, split, 2, {2, checked_add(coordinates, -2), 1, classes});
  const Var joined = b.concat({b.unary(UnaryOp::sigmoid, parts[0]), parts[1], b.unary(UnaryOp::sigmoid, parts[2]),
                               takes_softmax ? b.softmax(parts[3], 2) : b.unary(UnaryOp::sigmoid, parts[3])},
                              2);
  const Var y = b.reshape(joined, b.shape_of(x));
  n.set_output(takes_softmax ? flatten(b, y, n.integer("axis"), n.integer("end_axis")) : y);
}

// Darknet reads the input as if it had fewer channels and more cells, so this is not a space-to-depth.
void lower_reorg_yolo(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Integers strides = n.integers("stride");
  if (strides.empty() || strides.front() < 1) fail_invalid("the stride is not positive");
  const std::int64_t stride = strides.front();
  const Var x = n.input(0);
  const Var batch = b.sizes_of(x, {0});
  const Var split =
      b.reshape(x, b.join_lists({batch, {-1}, b.sizes_of(x, {2}), {stride}, b.sizes_of(x, {3}), {stride}}));
  const Var channels = b.multiply(b.sizes_of(x, {1}), b.index(checked_multiply(stride, stride)));
  n.set_output(b.reshape(b.transpose(split, {0, 3, 5, 1, 2, 4}),
                         b.join_lists({batch, channels, b.divide(b.sizes_of(x, {2, 3}), b.index(stride))})));
}

// The first input is an image, and so is the result.
void sample_image(NodeLowering& n, Primitive primitive) {
  Builder& b = n.b;
  Vars inputs{b.to_channels_last(n.input(0)), b.convert(n.input(1), b.dtype(n.input(0)))};
  if (std::holds_alternative<prim::RoiAlign>(primitive)) inputs.push_back(n.input(2));
  n.set_output(b.to_channels_first(b.emit(std::move(primitive), std::move(inputs))));
}

void lower_roi_pooling(NodeLowering& n) {
  n.ignore({"output_size", "output_roi"});
  const prim::Integers size = n.has("pooled_h") ? prim::Integers{n.integer("pooled_h"), n.integer("pooled_w")}
                                                : n.integers(n.has("output_roi") ? "output_roi" : "output_size", 2);
  using enum prim::RoiMode;
  sample_image(n,
               prim::RoiPool{.mode = n.choice<prim::RoiMode>("method", {{"max", max}, {"bilinear", bilinear}}, "max"),
                             .height = size[0],
                             .width = size[1],
                             .scale = n.real("spatial_scale")});
}

void lower_roi_align(NodeLowering& n) {
  const auto [before, after] = n.choice<std::pair<double, double>>(
      "aligned_mode", {{"asymmetric", {0, 0}}, {"half_pixel_for_nn", {0, -0.5}}, {"half_pixel", {0.5, -0.5}}},
      "asymmetric");
  sample_image(n, prim::RoiAlign{.height = n.integer("pooled_h"),
                                 .width = n.integer("pooled_w"),
                                 .samples = n.integer("sampling_ratio"),
                                 .scale = n.real("spatial_scale"),
                                 .offset_before = before,
                                 .offset_after = after,
                                 .at_least_one_cell = after == 0,
                                 .takes_max = n.choice<bool>("mode", {{"avg", false}, {"max", true}})});
}

void lower_ps_roi_pooling(NodeLowering& n) {
  const bool is_bilinear = n.choice<bool>("mode", {{"average", false}, {"bilinear", true}}, "average");
  // The last three count only in the deformable mode.
  n.ignore({"spatial_bins_x", "spatial_bins_y", "no_trans", "trans_std", "part_size"});
  sample_image(n, prim::PositionSensitiveRoiPool{.channels = n.integer("output_dim"),
                                                 .size = n.integer("group_size", 1),
                                                 .scale = n.real("spatial_scale"),
                                                 .is_bilinear = is_bilinear,
                                                 .bins_x = is_bilinear ? n.integer("spatial_bins_x", 1) : 1,
                                                 .bins_y = is_bilinear ? n.integer("spatial_bins_y", 1) : 1});
}

void lower_grid_sample(NodeLowering& n) {
  using enum prim::SampleMode;
  using enum prim::SamplePadding;
  sample_image(
      n, prim::GridSample{
             n.choice<prim::SampleMode>("mode", {{"nearest", nearest}, {"bilinear", bilinear}, {"bicubic", bicubic}}),
             n.choice<prim::SamplePadding>("padding_mode",
                                           {{"zeros", zeros}, {"border", border}, {"reflection", reflection}}),
             n.boolean("align_corners", false)});
}

constexpr auto detection_operators = std::to_array<Rule>({
    {"DetectionOutput", lower_detection_output},
    {"GridSample", lower_grid_sample},
    {"NonMaxSuppression", lower_non_max_suppression},
    {"PSROIPooling", lower_ps_roi_pooling},
    {"Proposal", lower_proposal},
    {"ROIAlign", lower_roi_align},
    {"ROIPooling", lower_roi_pooling},
    {"RegionYolo", lower_region_yolo},
    {"ReorgYolo", lower_reorg_yolo},
});

}  // namespace

Rules detection_rules() { return detection_operators; }

}  // namespace tl::openvino
