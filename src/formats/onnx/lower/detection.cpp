// Boxes and regions. Images are [N, C, H, W].

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

void suppress_overlaps(NodeLowering& n) {
  Builder& b = n.b;
  const auto input_or = [&](std::size_t index, DType dtype, double absent) {
    return n.optional_input(index) ? n.input(index) : b.scalar(dtype, absent);
  };
  n.set_output(b.emit(prim::NonMaxSuppression{.boxes_are_centered = n.boolean("center_point_box")},
                      {n.input(0), n.input(1), input_or(2, DType::int64, 0), input_or(3, DType::float32, 0),
                       input_or(4, DType::float32, -infinity)}));
}

void max_region_pool(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Integers size = n.integers("pooled_shape", 2);
  const prim::RoiPool pool{.height = size[0], .width = size[1], .scale = n.real("spatial_scale")};
  n.set_output(b.to_channels_first(b.emit(pool, {b.to_channels_last(n.input(0)), n.input(1)})));
}

// The two cells around each sample of each bin along one axis, and their weights: [regions, bins, 2 * samples].
struct Taps {
  Var cells;
  Var weights;
};

Taps taps_along(Builder& b, Var corners, std::int64_t coordinate, std::int64_t bins, std::int64_t size,
                const prim::RoiAlign& align) {
  const DType dtype = b.dtype(corners);
  const auto corner = [&](std::int64_t index) {
    return b.reshape(b.add(b.multiply(b.gather(corners, b.index(index), 1), align.scale), align.offset_after),
                     {-1, 1, 1});
  };
  Var extent = b.subtract(corner(coordinate + 2), corner(coordinate));
  if (align.at_least_one_cell) extent = b.maximum(extent, 1);
  const std::int64_t count = checked_multiply(bins, align.samples);
  const Var shares =
      b.divide(b.add(b.convert(b.reshape(b.iota(b.index(count)), {bins, align.samples}), dtype), 0.5), count);
  const Var wanted = b.add(corner(coordinate), b.multiply(extent, shares));
  const Var is_near = b.convert(b.logical_and(b.less_equal(-1, wanted), b.less_equal(wanted, size)), dtype);
  const Var place = b.clamp(wanted, 0, static_cast<double>(size - 1));
  const Var below = b.round(place, prim::Rounding::floor);
  const Var fraction = b.subtract(place, below);
  return {b.convert(b.concat({below, b.minimum(b.add(below, 1), size - 1)}, 2), DType::int64),
          b.concat({b.multiply(b.subtract(1, fraction), is_near), b.multiply(fraction, is_near)}, 2)};
}

// ONNX takes the largest of the weighted cells, and does not add the four of a sample first.
Var largest_weighted_cells(NodeLowering& n, const prim::RoiAlign& align) {
  Builder& b = n.b;
  if (align.samples < 1) fail_unsupported("RoiAlign in the mode max needs a sampling_ratio");
  const Var x = n.input(0);
  const std::int64_t height = b.dim(x, 2);
  const std::int64_t width = b.dim(x, 3);
  const Taps rows = taps_along(b, n.input(1), 1, align.height, height, align);
  const Taps columns = taps_along(b, n.input(1), 0, align.width, width, align);
  const Var lines = b.add(b.multiply(b.reshape(b.list(n.input(2)), {-1, 1, 1}), height), rows.cells);
  const Var cells = b.add(b.multiply(unsqueeze(b, lines, {3, 4}), width), unsqueeze(b, columns.cells, {1, 2}));
  const Var weights = b.multiply(unsqueeze(b, rows.weights, {3, 4, 5}), unsqueeze(b, columns.weights, {1, 2, 5}));
  const Var taps = b.gather(flatten(b, b.to_channels_last(x), 0, 2), cells, 0);
  return b.reduce(prim::ReduceOp::max, b.multiply(taps, weights), {2, 4}, false);
}

void align_regions(NodeLowering& n) {
  Builder& b = n.b;
  const bool is_centered = n.choice<bool>("coordinate_transformation_mode",
                                          {{"half_pixel", true}, {"output_half_pixel", false}}, "output_half_pixel");
  const prim::RoiAlign align{.height = n.integer("output_height"),
                             .width = n.integer("output_width"),
                             .samples = n.integer("sampling_ratio"),
                             .scale = n.real("spatial_scale"),
                             .offset_after = is_centered ? -0.5 : 0,
                             .at_least_one_cell = !is_centered};
  const bool takes_max = n.choice<bool>("mode", {{"avg", false}, {"max", true}});
  n.set_output(b.to_channels_first(takes_max
                                       ? largest_weighted_cells(n, align)
                                       : b.emit(align, {b.to_channels_last(n.input(0)), n.input(1), n.input(2)})));
}

constexpr auto detection_operators = std::to_array<Rule>({
    {"MaxRoiPool", max_region_pool},
    {"NonMaxSuppression", suppress_overlaps},
    {"RoiAlign", align_regions},
});

}  // namespace

Rules detection_rules() { return detection_operators; }

}  // namespace tl::onnx
