// Resize and Upsample.
#include <algorithm>
#include <cmath>

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::Coordinates;
using prim::Integers;
using prim::ResizeMode;
using prim::Rounding;

// Each list has an entry for each of the axes.
struct Target {
  Integers axes;
  Var sizes;
  Var scales;               // float32
  bool is_by_scale = true;  // Otherwise the scales only follow from the sizes.
};

Var real_sizes(Builder& b, Var x, const Integers& axes) { return b.convert(b.sizes_of(x, axes), DType::float32); }

Target scaled_target(Builder& b, Var x, Integers axes, Var scales) {
  scales = b.convert(scales, DType::float32);
  const Var sizes = b.convert(b.multiply(real_sizes(b, x, axes), scales), DType::int64);
  return {std::move(axes), sizes, scales};
}

// An operand that plays no part may be empty in place of absent.
Var given_input(NodeLowering& n, std::size_t index) {
  const Var x = n.optional_input(index);
  return x && n.b.type(x).shape != Shape{0} ? x : Var{};
}

Target target_of(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  Integers axes = n.has("axes") ? n.integers("axes") : axes_between(0, b.rank(x));
  for (std::int64_t& axis : axes) axis = b.axis(x, axis);
  const int policy =
      n.choice<int>("keep_aspect_ratio_policy", {{"stretch", 0}, {"not_larger", -1}, {"not_smaller", 1}}, "stretch");
  const Var sizes = given_input(n, 3);
  if (!sizes) return scaled_target(b, x, std::move(axes), n.input(2));
  const Var input = real_sizes(b, x, axes);
  const Var scales = b.divide(b.convert(sizes, DType::float32), input);
  if (policy == 0) return {std::move(axes), sizes, scales, false};
  const Var scale = b.reduce(policy < 0 ? prim::ReduceOp::min : prim::ReduceOp::max, scales, {0}, true);
  const Var kept = b.convert(b.round(b.multiply(input, scale), Rounding::half_up), DType::int64);
  return {std::move(axes), kept, b.broadcast(scale, b.shape_of(sizes))};
}

// An image goes channels last, as its neighbours are.
Var resized(Builder& b, Var x, prim::Resize resize, const Target& target) {
  resize.axes = target.axes;
  if (b.rank(x) < 3) return b.emit(resize, {x, target.sizes, target.scales});
  for (std::int64_t& axis : resize.axes) axis = axis == 0 ? 0 : axis == 1 ? b.rank(x) - 1 : axis - 1;
  return b.to_channels_first(b.emit(resize, {b.to_channels_last(x), target.sizes, target.scales}));
}

// The triangle, or Keys' cubic, for a distance of at most one or two.
Var filter_weights(Builder& b, const prim::Resize& resize, Var distance) {
  if (resize.mode == ResizeMode::linear) return b.subtract(1, distance);
  const double a = resize.cubic_coefficient;
  const auto polynomial = [&](std::initializer_list<double> coefficients) {
    Var sum = b.scalar_like(distance, 0);
    for (const double coefficient : coefficients) sum = b.add(b.multiply(sum, distance), coefficient);
    return sum;
  };
  return b.select(b.less_equal(distance, 1), polynomial({a + 2, -a - 3, 0, 1}), polynomial({a, -5 * a, 8 * a, -4 * a}));
}

// For the mappings that the primitive does not have: `places` says where each output cell lies along the axis.
Var sampled_at(Builder& b, Var x, std::int64_t axis, Var places, const prim::Resize& resize) {
  const Var last = b.convert(b.subtract(size_of(b, x, axis), 1), b.dtype(places));
  const auto inside = [&](Var cells) { return b.minimum(b.maximum(cells, 0), last); };
  const auto picked = [&](Var cells) { return b.gather(x, b.convert(inside(cells), DType::int64), axis); };
  if (resize.mode == ResizeMode::nearest) return picked(b.round(places, resize.nearest));
  const Integers taps = resize.mode == ResizeMode::linear ? Integers{0, 1} : Integers{-1, 0, 1, 2};
  const Var cells =
      b.add(unsqueeze(b, b.convert(b.list(taps), b.dtype(places)), {1}), b.round(places, Rounding::floor));
  Var weights = filter_weights(b, resize, b.unary(prim::UnaryOp::abs, b.subtract(cells, places)));
  if (resize.exclude_outside) {
    weights = b.select(b.equal(cells, inside(cells)), weights, 0);
    weights = b.divide(weights, b.reduce(prim::ReduceOp::sum, weights, {0}, true));
  }
  weights = unsqueeze(b, b.convert(weights, b.dtype(x)), axes_between(2, b.rank(x) - axis + 1));
  return b.reduce(prim::ReduceOp::sum, b.multiply(picked(cells), weights), {axis}, false);
}

// half_pixel_symmetric centres the whole cells in the scaled length; tf_crop_and_resize spreads them over a region.
Var resized_by_places(NodeLowering& n, Var x, std::string_view mapping, const prim::Resize& resize,
                      const Target& target) {
  Builder& b = n.b;
  if (resize.antialias) fail_unsupported("Resize with antialias and ", mapping, " is not supported");
  const auto entry = [&](Var list, std::size_t i) {
    return b.convert(b.gather(list, b.index(static_cast<std::int64_t>(i)), 0), DType::float64);
  };
  Var is_inside;
  for (std::size_t i = 0; i < target.axes.size(); ++i) {
    const std::int64_t axis = target.axes[i];
    const Var input = b.convert(size_of(b, x, axis), DType::float64);
    const Var output = entry(target.sizes, i);
    const Var cells = b.convert(b.iota(output), DType::float64);
    const Var last = b.subtract(input, 1);
    Var places;
    if (mapping == "half_pixel_symmetric") {
      const Var length = b.multiply(input, entry(target.scales, i));
      const Var margin = b.multiply(b.divide(input, 2), b.subtract(1, b.divide(output, length)));
      places = b.add(margin, b.subtract(b.divide(b.multiply(b.add(cells, 0.5), input), length), 0.5));
    } else {
      const Var start = entry(n.input(1), i);
      const Var span = b.multiply(b.subtract(entry(n.input(1), target.axes.size() + i), start), last);
      const Var spread = b.divide(b.multiply(cells, span), b.subtract(output, 1));
      places = b.add(b.select(b.less(1, output), spread, b.divide(span, 2)), b.multiply(start, last));
      const Var fits =
          along_axis(b, b.logical_and(b.less_equal(0, places), b.less_equal(places, last)), axis, b.rank(x));
      is_inside = is_inside ? b.logical_and(is_inside, fits) : fits;
    }
    x = sampled_at(b, x, axis, places, resize);
  }
  return is_inside ? b.select(is_inside, x, n.real("extrapolation_value")) : x;
}

bool has_whole_lengths(Builder& b, Var x, const Target& target) {
  if (!target.is_by_scale) return true;
  const std::optional<Tensor> lengths = b.known_tensor(b.multiply(real_sizes(b, x, target.axes), target.scales));
  return lengths &&
         std::ranges::all_of(lengths->to_reals(), [](double length) { return length == std::floor(length); });
}

ResizeMode mode_of(NodeLowering& n) {
  using enum ResizeMode;
  return n.choice<ResizeMode>("mode",
                              {{"nearest", nearest}, {"linear", linear}, {"bilinear", linear}, {"cubic", cubic}});
}

// Also the Resize of opset 10, which takes the cell after along an axis that shrinks.
Var upsample(NodeLowering& n, Var x) {
  Builder& b = n.b;
  const std::vector<double> stated = n.reals("scales");
  const Var scales =
      stated.empty() ? n.input(1) : b.constant(Tensor::of_reals(DType::float32, {std::ssize(stated)}, stated));
  const Integers axes = axes_between(0, b.rank(x));
  prim::Resize resize{.mode = mode_of(n), .coordinates = Coordinates::asymmetric, .nearest = Rounding::floor};
  if (n.type() == "Upsample" || resize.mode != ResizeMode::nearest) {
    return resized(b, x, resize, scaled_target(b, x, axes, scales));
  }
  x = resized(b, x, resize, scaled_target(b, x, axes, b.maximum(scales, 1)));
  resize.nearest = Rounding::ceil;
  return resized(b, x, resize, scaled_target(b, x, axes, b.minimum(scales, 1)));
}

Var resize(NodeLowering& n, Var x) {
  using enum Coordinates;
  if (opset_of(n) < 11) return upsample(n, x);
  Builder& b = n.b;
  const Target target = target_of(n);
  n.ignore({"extrapolation_value"});
  prim::Resize filter{.mode = mode_of(n),
                      .nearest = n.choice<Rounding>("nearest_mode", {{"round_prefer_floor", Rounding::half_down},
                                                                     {"round_prefer_ceil", Rounding::half_up},
                                                                     {"floor", Rounding::floor},
                                                                     {"ceil", Rounding::ceil}}),
                      .cubic_coefficient = n.real("cubic_coeff_a"),
                      .antialias = n.boolean("antialias", false),
                      .exclude_outside = n.boolean("exclude_outside")};
  const std::string mapping = n.text("coordinate_transformation_mode");
  if (mapping == "tf_crop_and_resize" || (mapping == "half_pixel_symmetric" && !has_whole_lengths(b, x, target))) {
    return resized_by_places(n, x, mapping, filter, target);
  }
  filter.coordinates =
      n.choice<Coordinates>("coordinate_transformation_mode", {{"half_pixel", half_pixel},
                                                               {"half_pixel_symmetric", half_pixel},
                                                               {"pytorch_half_pixel", pytorch_half_pixel},
                                                               {"asymmetric", asymmetric},
                                                               {"tf_half_pixel_for_nn", shifted_half_pixel},
                                                               {"align_corners", align_corners}});
  return resized(b, x, filter, target);
}

// Integers are blended as reals, and rounded to the nearest.
template <Var (*resample)(NodeLowering&, Var)>
void lower_resampling(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const DType dtype = b.dtype(x);
  if (!is_integer(dtype) || mode_of(n) == ResizeMode::nearest) return n.set_output(resample(n, x));
  const Var reals = resample(n, b.convert(x, bits_of(dtype) > 16 ? DType::float64 : DType::float32));
  n.set_output(b.convert(b.round(reals, Rounding::half_even), dtype));
}

constexpr auto resize_operators =
    std::to_array<Rule>({{"Resize", lower_resampling<resize>}, {"Upsample", lower_resampling<upsample>}});

}  // namespace

Rules resize_rules() { return resize_operators; }

}  // namespace tl::onnx
