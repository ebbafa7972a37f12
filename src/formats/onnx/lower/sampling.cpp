// Sampling an image at places in -1..1, whose first coordinate is along the last axis.
#include <algorithm>

#include "formats/onnx/lower/rules.h"
#include "program/composite/layers.h"

namespace tl::onnx {
namespace {

using prim::SampleMode;
using prim::SamplePadding;

// From -1..1 to cells, and back into the image as the padding has it.
Var place_in_cells(Builder& b, Var unit, std::int64_t size, const prim::GridSample& form) {
  const auto last = static_cast<double>(size - 1);
  const double margin = form.align_corners ? 0 : 0.5;
  const double span = last + 2 * margin;
  Var place = b.multiply(b.add(unit, 1), span / 2);
  if (form.padding == SamplePadding::reflection && span > 0) {
    const Var phase = b.binary(prim::BinaryOp::floor_remainder, place, 2 * span);
    place = b.minimum(phase, b.subtract(2 * span, phase));
  }
  place = b.subtract(place, margin);
  return form.padding == SamplePadding::zeros ? place : b.clamp(place, 0, last);
}

// The primitive takes two axes. For any other number, each axis gives the taps an axis of one or two cells.
Var sample_volume(Builder& b, Var x, Var grid, const prim::GridSample& form) {
  const std::int64_t rank = b.rank(x) - 2;
  const Var points = flatten(b, grid, 1, rank);
  const prim::Integers steps = form.mode == SampleMode::nearest ? prim::Integers{0} : prim::Integers{0, 1};
  // Both are [N, points, taps].
  Var cells = b.full(DType::int64, {1, 1, 1}, 0);
  Var weights = b.full(b.dtype(x), {1, 1, 1}, 1);
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const std::int64_t size = b.dim(x, axis + 2);
    const Var place =
        place_in_cells(b, unsqueeze(b, b.slice(points, 2, rank - 1 - axis, rank - axis), {3}), size, form);
    const Var first = b.round(place, steps.size() == 1 ? prim::Rounding::half_even : prim::Rounding::floor);
    const Var taps = b.add(first, b.convert(b.list(steps), b.dtype(place)));
    const Var inside = b.clamp(taps, 0, static_cast<double>(size - 1));
    const Var nearness = steps.size() == 1 ? b.scalar_like(place, 1)
                                           : b.subtract(1, b.unary(prim::UnaryOp::abs, b.subtract(taps, place)));
    const Var shares = b.convert(b.select(b.equal(taps, inside), nearness, 0), b.dtype(x));
    cells = flatten(b, b.add(b.multiply(unsqueeze(b, cells, {3}), size), b.convert(inside, DType::int64)), 2, 3);
    weights = flatten(b, b.multiply(unsqueeze(b, weights, {3}), shares), 2, 3);
  }
  const Var taps = b.emit(prim::Gather{.axis = 2, .batch_rank = 1}, {flatten(b, x, 2, -1), cells});
  const Var sums = b.reduce(prim::ReduceOp::sum, b.multiply(taps, unsqueeze(b, weights, {1})), {3}, false);
  return b.reshape(sums, b.join_lists({b.sizes_of(x, {0, 1}), b.sizes_of(grid, axes_between(1, rank + 1))}));
}

void grid_sample(NodeLowering& n) {
  using enum SampleMode;
  using enum SamplePadding;
  Builder& b = n.b;
  const prim::GridSample form{.mode = n.choice<SampleMode>("mode", {{"nearest", nearest},
                                                                    {"linear", bilinear},
                                                                    {"bilinear", bilinear},
                                                                    {"cubic", bicubic},
                                                                    {"bicubic", bicubic}}),
                              .padding = n.choice<SamplePadding>(
                                  "padding_mode", {{"zeros", zeros}, {"border", border}, {"reflection", reflection}}),
                              .align_corners = n.boolean("align_corners")};
  const Var x = widened(b, n.input(0));
  if (is_integer(b.dtype(x))) fail_unsupported("GridSample of integers is not supported");
  if (b.rank(x) != 4 && form.mode == bicubic) fail_unsupported("cubic GridSample is supported over two axes only");
  const Var grid = b.convert(n.input(1), b.dtype(x));
  const Var result = b.rank(x) == 4 ? b.to_channels_first(b.emit(form, {b.to_channels_last(x), grid}))
                                    : sample_volume(b, x, grid, form);
  n.set_output(b.convert(result, b.dtype(n.input(0))));
}

// Each matrix is applied to the centres of the cells, with a one as their last coordinate.
void affine_grid(NodeLowering& n) {
  Builder& b = n.b;
  const Var matrices = widened(b, n.input(0));
  const std::int64_t rank = b.dim(matrices, 1);
  if (rank != 2 && rank != 3) fail_invalid("its matrices are for ", rank, " axes, not 2 or 3");
  const Var sizes = b.slice(n.input(1), 0, 2, slice_end);
  const double margin = n.boolean("align_corners") ? 0 : 0.5;
  Vars coordinates;
  for (std::int64_t axis = rank - 1; axis >= 0; --axis) {
    const Var count = b.gather(sizes, b.index(axis), 0);
    const Var span = b.maximum(b.add(b.convert(count, b.dtype(matrices)), 2 * margin - 1), 1);
    const Var cells = b.add(b.convert(b.iota(count), b.dtype(matrices)), margin);
    coordinates.push_back(
        b.broadcast(along_axis(b, b.subtract(b.divide(b.multiply(cells, 2), span), 1), axis, rank), sizes));
  }
  coordinates.push_back(b.full(b.dtype(matrices), sizes, 1));
  const Var moved = matmul(b, b.reshape(stack(b, coordinates, -1), {-1, rank + 1}), matrices, false, true);
  const Var grid = b.reshape(moved, b.join_lists({b.sizes_of(matrices, {0}), sizes, {rank}}));
  n.set_output(b.convert(grid, b.dtype(n.input(0))));
}

constexpr auto sampling_operators = std::to_array<Rule>({{"AffineGrid", affine_grid}, {"GridSample", grid_sample}});

}  // namespace

Rules sampling_rules() { return sampling_operators; }

}  // namespace tl::onnx
