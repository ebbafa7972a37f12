// Resizing and colour conversion.
#include <algorithm>
#include <array>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::openvino {
namespace {

using prim::Coordinates;
using prim::ResizeMode;
using prim::Rounding;

bool is_padded(NodeLowering& n) {
  const auto is_pad = [](std::int64_t pad) { return pad != 0; };
  const bool begins = std::ranges::any_of(n.integers("pads_begin"), is_pad);
  return std::ranges::any_of(n.integers("pads_end"), is_pad) || begins;
}

// A list that is too short ends in zeros.
Var padded_input(NodeLowering& n) {
  if (!is_padded(n)) return n.input(0);
  prim::Integers before = n.integers("pads_begin");
  prim::Integers after = n.integers("pads_end");
  before.resize(static_cast<std::size_t>(n.b.rank(n.input(0))));
  after.resize(before.size());
  return n.b.pad(n.input(0), before, after);
}

struct Target {
  prim::Integers axes;
  Var sizes;
  Var scales;  // None where the sizes decide.
};

// Whether each axis shrinks, stays or grows: the sign of the result.
Var growth_of(Builder& b, Var x, const Target& target) {
  const Var given = target.scales ? target.scales : target.sizes;
  if (!are_compatible(b.dims(given), Shape{std::ssize(target.axes)})) {
    fail_invalid("it has ", shape_text(b.dims(given)), " sizes or scales for ", target.axes.size(), " axes");
  }
  return b.subtract(given, target.scales ? Term(1) : Term(b.sizes_of(x, target.axes)));
}

Var resized(Builder& b, Var x, prim::Resize resize, const Target& target) {
  resize.axes = target.axes;
  if (resize.mode == ResizeMode::nearest || !is_integer(b.dtype(x)))
    return b.emit(resize, {x, target.sizes, target.scales});
  const Var reals = b.emit(resize, {b.convert(x, DType::float32), target.sizes, target.scales});
  return b.emit(prim::Convert{.to = b.dtype(x), .rounding = Rounding::half_even}, {reals});
}

// The mode `simple` rounds up along an axis that shrinks, and towards zero along any other.
Var resized_simply(Builder& b, Var x, prim::Resize resize, const Target& target) {
  const std::vector<double> growth = b.reals(growth_of(b, x, target));
  for (std::size_t i = 0; i < growth.size(); ++i) {
    const auto entry = [&](Var list) {
      return list ? b.gather(list, b.list({static_cast<std::int64_t>(i)}), 0) : list;
    };
    resize.nearest = growth[i] < 0 ? Rounding::ceil : Rounding::toward_zero;
    x = resized(b, x, resize, {{target.axes[i]}, entry(target.sizes), entry(target.scales)});
  }
  return x;
}

prim::Integers checked_axes(const Builder& b, Var x, prim::Integers axes) {
  for (std::int64_t& axis : axes) axis = b.axis(x, axis);
  return axes;
}

// OpenVINO names this mode, but neither defines nor runs it. As in TensorFlow and OpenCV, each cell is the mean of the
// stretch of the input that it covers; with aligned corners, the last stretch runs on over the last cell.
Var resized_by_area(Builder& b, Var x, const Target& target, bool aligns_corners) {
  if (is_integer(b.dtype(x))) fail_unsupported("Interpolate of integers is not supported in the mode area");
  for (std::size_t i = 0; i < target.axes.size(); ++i) {
    const auto real = [&](Var integers) { return b.convert(integers, DType::float64); };
    const Var input = real(b.sizes_of(x, {target.axes[i]}));
    const Var output = real(b.gather(target.sizes, b.list({static_cast<std::int64_t>(i)}), 0));
    const Var spared =
        real(b.logical_and(b.less(1, b.minimum(input, output)), b.scalar(DType::boolean, aligns_corners)));
    const Var step = b.divide(b.subtract(input, spared), b.subtract(output, spared));
    const Var starts = b.multiply(real(b.iota(b.convert(output, DType::int64))), step);
    const Var cells = unsqueeze(b, real(b.iota(b.convert(input, DType::int64))), {1});
    const Var cell_ends = b.select(b.less(b.add(cells, 1), input), b.add(cells, 1), b.add(input, step));
    const Var covered = b.subtract(b.minimum(b.add(starts, step), cell_ends), b.maximum(starts, cells));
    const Var weights = b.convert(b.divide(b.maximum(covered, 0), step), b.dtype(x));
    x = b.move_axis(matmul(b, b.move_axis(x, target.axes[i], -1), weights), -1, target.axes[i]);
  }
  return x;
}

// OpenVINO narrows the filter along an axis that grows while another shrinks, until it can miss every cell.
void require_one_direction(Builder& b, Var x, const Target& target) {
  const std::vector<double> growth = b.reals(growth_of(b, x, target));
  if (std::ranges::any_of(growth, [](double sign) { return sign < 0; }) &&
      std::ranges::any_of(growth, [](double sign) { return sign > 0; })) {
    fail_unsupported("antialias with one axis that shrinks and one that grows is not supported");
  }
}

// The specification does not say where cells lie, nor what `antialias` does. This is what OpenVINO makes of them.
void interpolate_opset1(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = padded_input(n);
  const Target target{.axes = checked_axes(b, x, n.integers("axes")), .sizes = b.list(n.input(1))};
  const bool aligns_corners = n.boolean("align_corners");
  const bool antialias = n.boolean("antialias");
  if (lower_case(n.text("mode")) == "area") return n.set_output(resized_by_area(b, x, target, aligns_corners));
  using enum ResizeMode;
  prim::Resize resize{
      .mode = n.choice<ResizeMode>("mode", {{"nearest", nearest}, {"linear", linear}, {"cubic", cubic}}),
      .coordinates = aligns_corners ? Coordinates::align_corners : Coordinates::asymmetric};
  if (resize.mode == nearest) return n.set_output(resized_simply(b, x, resize, target));
  if (resize.mode == linear) {
    const bool is_image = b.rank(x) == 4 && std::ranges::is_permutation(target.axes, prim::Integers{2, 3});
    if (!aligns_corners && !is_image && !is_padded(n)) resize.coordinates = Coordinates::half_pixel;
    resize.exclude_outside = b.rank(x) > 4;
    resize.antialias = antialias && b.rank(x) > 4;
    if (resize.antialias) require_one_direction(b, x, target);
  }
  n.set_output(resized(b, x, resize, target));
}

Target target_of(NodeLowering& n, Var x) {
  Builder& b = n.b;
  // opset4 has both the sizes and the scales; opset11 only those that count.
  const std::size_t scales_input = opset_of(n) >= 11 ? 1 : 2;
  const Var axes = n.optional_input(scales_input + 1);
  Target target{.axes = axes ? checked_axes(b, x, b.integers(axes)) : axes_between(0, b.rank(x))};
  if (n.choice<bool>("shape_calculation_mode", {{"sizes", true}, {"scales", false}})) {
    target.sizes = b.list(n.input(1));
    return target;
  }
  // Without the nudge, a scale such as 1/3 would lose a cell to rounding.
  constexpr double nudge = 1e-6;
  target.scales = b.convert(n.input(scales_input), DType::float32);
  const Var input_sizes = b.convert(b.sizes_of(x, target.axes), DType::float32);
  target.sizes = b.convert(b.multiply(input_sizes, b.add(target.scales, nudge)), DType::int64);
  return target;
}

// An axis that keeps its size and scale is left out: filtering it would cost time, and shift it in some modes.
void drop_unchanged_axes(Builder& b, Var x, Target& target) {
  const std::optional<Tensor> known = b.known_tensor(growth_of(b, x, target));
  if (!known) return;
  prim::Integers kept;
  prim::Integers axes;
  for (std::size_t i = 0; i < known->size(); ++i) {
    if (known->real_at(i) == 0) continue;
    kept.push_back(static_cast<std::int64_t>(i));
    axes.push_back(target.axes[i]);
  }
  target = {axes, b.gather(target.sizes, b.list(kept), 0),
            target.scales ? b.gather(target.scales, b.list(kept), 0) : Var{}};
}

void interpolate(NodeLowering& n) {
  if (opset_of(n) < 4) return interpolate_opset1(n);
  using enum Coordinates;
  Builder& b = n.b;
  const Var x = padded_input(n);
  Target target = target_of(n, x);
  drop_unchanged_axes(b, x, target);
  const std::string mode = lower_case(n.text("mode"));
  const bool is_pillow = mode.ends_with("_pillow");
  prim::Resize resize{.mode = n.choice<ResizeMode>("mode", {{"nearest", ResizeMode::nearest},
                                                            {"linear", ResizeMode::linear},
                                                            {"linear_onnx", ResizeMode::linear},
                                                            {"bilinear_pillow", ResizeMode::linear},
                                                            {"cubic", ResizeMode::cubic},
                                                            {"bicubic_pillow", ResizeMode::cubic}}),
                      .coordinates = n.choice<Coordinates>("coordinate_transformation_mode",
                                                           {{"half_pixel", half_pixel},
                                                            {"pytorch_half_pixel", pytorch_half_pixel},
                                                            {"asymmetric", asymmetric},
                                                            {"tf_half_pixel_for_nn", shifted_half_pixel},
                                                            {"align_corners", align_corners}}),
                      .nearest = n.choice<Rounding>("nearest_mode", {{"round_prefer_floor", Rounding::half_down},
                                                                     {"round_prefer_ceil", Rounding::half_up},
                                                                     {"floor", Rounding::floor},
                                                                     {"ceil", Rounding::ceil},
                                                                     {"simple", Rounding::toward_zero}}),
                      .cubic_coefficient = n.real("cube_coeff"),
                      .antialias = (n.boolean("antialias") && mode == "linear") || is_pillow,
                      .exclude_outside = mode == "linear" || is_pillow};
  if (is_pillow) {
    resize.coordinates = half_pixel;
    target.scales = {};
  }
  if (target.axes.empty()) return n.set_output(x);
  if (resize.antialias && !is_pillow) require_one_direction(b, x, target);
  const bool is_simple = resize.mode == ResizeMode::nearest && resize.nearest == Rounding::toward_zero;
  n.set_output(is_simple ? resized_simply(b, x, resize, target) : resized(b, x, resize, target));
}

struct Planes {
  Var y;  // [N, H, W, 1]
  Var u;  // [N, H / 2, W / 2, 1]
  Var v;
};

// One plane of [N, H * 3 / 2, W, 1] has the brightness in its first H rows, and the colour after them.
Planes planes_of(NodeLowering& n, bool is_interleaved) {
  Builder& b = n.b;
  Var y = n.input(0);
  Var colour = n.optional_input(1);
  if (colour && !is_interleaved) return {y, colour, n.input(2)};
  if (!colour) {
    const std::int64_t half_height = b.dim(y, 1) / 3;
    const std::int64_t half_width = b.dim(y, 2) / 2;
    colour = b.slice(y, 1, 2 * half_height, slice_end);
    colour = is_interleaved ? b.reshape(colour, {-1, half_height, half_width, 2})
                            : b.to_channels_last(b.reshape(colour, {-1, 2, half_height, half_width}));
    y = b.slice(y, 1, 0, 2 * half_height);
  }
  return {y, b.slice(colour, 3, 0, 1), b.slice(colour, 3, 1, 2)};
}

// ITU-R BT.601, with the brightness from 16 to 235.
void convert_colour(NodeLowering& n, bool is_interleaved, bool is_blue_first) {
  Builder& b = n.b;
  const DType dtype = b.dtype(n.input(0));
  const Planes planes = planes_of(n, is_interleaved);
  const auto centred = [&](Var plane) {
    const prim::Resize doubling{.axes = {1, 2}, .coordinates = Coordinates::asymmetric, .nearest = Rounding::floor};
    return b.emit(doubling, {b.subtract(b.convert(plane, DType::float32), 128), b.sizes_of(planes.y, {1, 2})});
  };
  const Var y = b.multiply(b.subtract(b.convert(planes.y, DType::float32), 16), 1.164);
  const Var u = centred(planes.u);
  const Var v = centred(planes.v);
  Vars channels{b.add(y, b.multiply(v, 1.596)), b.subtract(b.subtract(y, b.multiply(u, 0.391)), b.multiply(v, 0.813)),
                b.add(y, b.multiply(u, 2.018))};
  if (is_blue_first) std::ranges::reverse(channels);
  n.set_output(
      b.emit(prim::Convert{.to = dtype, .rounding = Rounding::half_away}, {b.clamp(b.concat(channels, 3), 0, 255)}));
}

constexpr auto image_operators = std::to_array<Rule>({
    {"I420toBGR", [](NodeLowering& n) { convert_colour(n, false, true); }},
    {"I420toRGB", [](NodeLowering& n) { convert_colour(n, false, false); }},
    {"Interpolate", interpolate},
    {"NV12toBGR", [](NodeLowering& n) { convert_colour(n, true, true); }},
    {"NV12toRGB", [](NodeLowering& n) { convert_colour(n, true, false); }},
});

}  // namespace

Rules image_rules() { return image_operators; }

}  // namespace tl::openvino
