// Resampling of NHWC images and of regions in them.
#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

using prim::Coordinates;
using prim::ResizeMode;

// The second input holds sizes if it is integer and factors if it is real, for two axes or for all four. A single
// integer is Caffe's zoom, which scales the gaps between cells.
Var resized_sizes(Operation& op) {
  Builder& b = op.b;
  const prim::Integers stated{op.n.integer("new_height"), op.n.integer("new_width")};
  if (op.input_count() == 1) return b.list(stated);
  const Var current = b.sizes_of(op.input(0), {1, 2});
  Var given = b.reshape(op.input(1), {-1});
  if (b.dim(given, 0) == 4) given = b.slice(given, 0, 1, 3);
  if (is_real(b.dtype(given))) {
    const Var scaled = b.multiply(given, b.convert(current, b.dtype(given)));
    return b.convert(b.round(scaled, prim::Rounding::half_away), DType::int64);
  }
  given = b.convert(given, DType::int64);
  return b.dim(given, 0) == 1 ? b.add(b.multiply(b.subtract(current, 1), given), 1) : given;
}

// The runtime moves a coordinate before the first cell onto it. Only a cubic filter can tell the difference.
Var resize_with_clamped_start(Builder& b, prim::Resize resize, Var x, Var sizes) {
  for (const std::int64_t axis : {1, 2}) {
    resize.axes = {axis};
    const Var size = b.slice(sizes, 0, axis - 1, axis);
    const Var centres = b.multiply(b.add(b.multiply(b.iota(size), 2), 1), b.sizes_of(x, {axis}));
    const Var is_before = along_axis(b, b.less(centres, size), axis, b.rank(x));
    x = b.select(is_before, b.slice(x, axis, 0, 1), b.emit(resize, {x, size}));
  }
  return x;
}

Vars lower_resize(Operation& op) {
  NodeLowering& n = op.n;
  // Converters copy these from the source model, and the runtime reads none of them.
  n.ignore({"preserve_aspect_ratio", "exclude_outside", "extrapolation_value", "nearest_mode"});
  prim::Resize resize{.axes = {1, 2}, .cubic_coefficient = n.real("cubic_coeff")};
  resize.mode = n.choice<ResizeMode>(
      "method", {{"LINEAR", ResizeMode::linear}, {"NEAREST", ResizeMode::nearest}, {"CUBIC", ResizeMode::cubic}});
  resize.coordinates =
      n.choice<Coordinates>("coordinate_transform_mode", {{"ASYMMETRIC", Coordinates::asymmetric},
                                                          {"ALIGN_CORNERS", Coordinates::align_corners},
                                                          {"HALF_PIXEL", Coordinates::half_pixel}});
  resize.nearest = resize.coordinates == Coordinates::align_corners ? prim::Rounding::half_away : prim::Rounding::floor;
  if (resize.mode == ResizeMode::cubic && resize.coordinates == Coordinates::half_pixel) {
    return {resize_with_clamped_start(op.b, resize, op.input(0), resized_sizes(op))};
  }
  return {op.b.emit(resize, {op.input(0), resized_sizes(op)})};
}

// MindSpore Lite's regions are image, y1, x1, y2, x2.
Var with_x_first(Builder& b, Var regions) { return b.gather(regions, b.list({0, 2, 1, 4, 3}), 1); }

Vars lower_roi_pooling(Operation& op) {
  const prim::RoiPool pool{
      .height = op.n.integer("pooled_h"), .width = op.n.integer("pooled_w"), .scale = op.n.real("scale")};
  return {op.b.emit(pool, {op.input(0), with_x_first(op.b, op.input(1))})};
}

Vars lower_crop_and_resize(Operation& op) {
  Builder& b = op.b;
  if (op.n.text("method") != "LINEAR") op.n.refuse_value("method", op.n.text("method"));
  const prim::Integers size = b.integers(op.input(3));
  if (size.size() != 2) fail_invalid("its size has ", counted(size.size(), "element"), ", but needs 2");
  const Var boxes = op.input(1);
  const Var regions = with_x_first(b, b.concat({b.reshape(op.input_as(2, b.dtype(boxes)), {-1, 1}), boxes}, 1));
  // Samples outside the image are 0, so the image is moved by the value that they should have.
  const double outside = op.n.real("extrapolation_value");
  const prim::RoiPool pool{.mode = prim::RoiMode::bilinear, .height = size[0], .width = size[1]};
  return {b.add(b.emit(pool, {b.subtract(op.input(0), outside), regions}), outside)};
}

constexpr auto image_operators = std::to_array<Rule>({
    {"CropAndResize", lower_crop_and_resize},
    {"ROIPooling", lower_roi_pooling},
    {"Resize", lower_resize},
});

}  // namespace

Rules image_rules() { return image_operators; }

}  // namespace tl::mslite
