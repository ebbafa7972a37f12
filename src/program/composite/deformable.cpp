#include "program/composite/deformable.h"

#include <array>

#include "program/composite/arrange.h"

namespace tl {
namespace {

// x is [N, groups, cells, channels], and the places are [N, groups, samples]. Gives [N, groups, samples, channels].
Var sample_bilinear(Builder& b, Var x, std::array<Var, 2> places, std::span<const WindowAxis> axes,
                    bool blends_with_zero) {
  const DType dtype = b.dtype(x);
  std::array<std::array<Var, 2>, 2> cells;
  std::array<std::array<Var, 2>, 2> weights;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Var place = places[axis];
    const std::int64_t size = axes[axis].input;
    const Var below = b.round(place, prim::Rounding::floor);
    for (const std::size_t side : {0U, 1U}) {
      const Var cell = b.add(below, side);
      const Var tested = blends_with_zero ? cell : place;
      const Var is_inside = b.logical_and(b.less_equal(0, tested), b.less(tested, size));
      const Var nearness = b.subtract(1, b.unary(prim::UnaryOp::abs, b.subtract(place, cell)));
      weights[axis][side] = b.multiply(nearness, b.convert(is_inside, dtype));
      cells[axis][side] = b.convert(b.clamp(cell, 0, static_cast<double>(size - 1)), DType::int64);
    }
  }
  Var sum;
  for (const std::size_t row : {0U, 1U}) {
    for (const std::size_t column : {0U, 1U}) {
      const Var cell = b.add(b.multiply(cells[0][row], axes[1].input), cells[1][column]);
      const Var weight = unsqueeze(b, b.multiply(weights[0][row], weights[1][column]), {3});
      const Var term = b.multiply(b.emit(prim::Gather{.axis = 2, .batch_rank = 2}, {x, cell}), weight);
      sum = sum ? b.add(sum, term) : term;
    }
  }
  return sum;
}

}  // namespace

Var tap_places(Builder& b, const WindowAxis& axis) {
  const Var taps = b.multiply(b.iota(b.index(axis.kernel)), axis.dilation);
  const Var starts = b.subtract(b.multiply(b.iota(b.index(axis.output)), axis.stride), axis.pad_before);
  return b.add(unsqueeze(b, taps, {1}), starts);
}

// Samples every tap, and then multiplies by the filters as a 1×1 convolution.
Var deformable_convolve(Builder& b, Var x, Var filters, const prim::Conv& conv, const Deformation& deformation) {
  if (b.rank(x) != 4 || b.rank(filters) != 4) fail_invalid("it needs two spatial axes");
  const auto axes =
      window_geometry(conv.window, Shape{b.dim(x, 2), b.dim(x, 3)}, Shape{b.dim(filters, 2), b.dim(filters, 3)});
  const std::int64_t batch = b.dim(x, 0);
  const std::int64_t groups = deformation.groups;
  const WindowAxis& rows = axes[0];
  const WindowAxis& columns = axes[1];
  const Var offsets =
      b.reshape(deformation.offsets, {batch, groups, rows.kernel, columns.kernel, 2, rows.output, columns.output});
  std::array<Var, 2> places{unsqueeze(b, tap_places(b, rows), {1, 3}), unsqueeze(b, tap_places(b, columns), {0, 2})};
  for (const std::size_t axis : {0U, 1U}) {
    const Var offset = b.gather(offsets, b.index(static_cast<std::int64_t>(axis)), 4);
    places[axis] = flatten(b, b.add(offset, b.convert(places[axis], b.dtype(x))), 2, -1);
  }
  const Var cells = b.move_axis(b.reshape(x, {batch, groups, -1, rows.input * columns.input}), 2, 3);
  Var samples = sample_bilinear(b, cells, places, axes, deformation.blends_with_zero);
  if (const Var mask = deformation.mask) samples = b.multiply(samples, b.reshape(mask, {batch, groups, -1, 1}));
  const Var taps = b.reshape(b.move_axis(samples, 3, 2), {batch, -1, rows.output, columns.output});
  const Var flat_filters = b.reshape(filters, {b.dim(filters, 0), 1, 1, -1});
  return b.to_channels_first(b.emit(prim::Conv{.groups = conv.groups}, {b.to_channels_last(taps), flat_filters}));
}

}  // namespace tl
