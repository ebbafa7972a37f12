#include "program/composite/layers.h"

#include <algorithm>

#include "program/composite/arrange.h"
#include "program/rules/operands.h"

namespace tl {
namespace {

using prim::Integers;
using prim::ReduceOp;

// These layers take many steps, so narrow reals are widened first, and rounded once at the end.
Var widened_real(Builder& b, Var x) {
  return is_real(b.dtype(x)) && bits_of(b.dtype(x)) < 32 ? b.convert(x, DType::float32) : x;
}

Var root_of(Builder& b, Var x, double epsilon, EpsilonMode mode) {
  if (mode == EpsilonMode::outside_root) return b.add(b.unary(prim::UnaryOp::sqrt, x), epsilon);
  return b.unary(prim::UnaryOp::sqrt, mode == EpsilonMode::floor ? b.maximum(x, epsilon) : b.add(x, epsilon));
}

Var sum_of_neighbours(Builder& b, Var x, std::int64_t axis, std::int64_t before, std::int64_t after) {
  const Var inner = b.slice(b.shape_of(x), 0, axis + 1, slice_end);
  const Var rows =
      b.reshape(x, b.join_lists({{-1}, b.sizes_of(x, {axis}), b.reduce(ReduceOp::product, inner, {0}, true)}));
  const prim::Pool pool{.op = prim::PoolOp::sum,
                        .kernel = {checked_add(checked_add(before, after), 1)},
                        .window = {.pads_before = {before}, .pads_after = {after}}};
  return b.reshape(b.emit(pool, {rows}), b.shape_of(x));
}

enum class BinTable : std::uint8_t {
  cells,   // A narrower bin repeats its last.
  shares,  // Of each cell in the bin's mean: 0 for a repeat.
};

// For the bins of an adaptive pool along one axis, as [bins, widest]. It is as long as the axis, so only a run makes
// it.
Var bin_table(Builder& b, BinTable kind, std::int64_t input, std::int64_t output) {
  rules::require_positive(input, "the size of the input");
  rules::require_positive(output, "the pooled size");
  checked_multiply(checked_add(input, 1), output);
  const std::int64_t widest = std::min(input, input / output + 2);
  const DType dtype = kind == BinTable::cells ? DType::int64 : DType::float64;
  return b.lazy_constant({dtype, Shape{output, widest}}, [=] {
    Tensor table(dtype, {output, widest});
    std::size_t index = 0;
    for (std::int64_t bin = 0; bin < output; ++bin) {
      const std::int64_t first = bin * input / output;
      const std::int64_t end = ((bin + 1) * input + output - 1) / output;
      for (std::int64_t cell = first; cell < first + widest; ++cell, ++index) {
        if (kind == BinTable::cells) {
          table.set_integer(index, std::min(cell, end - 1));
        } else if (cell < end) {
          table.set_real(index, 1 / static_cast<double>(end - first));
        }
      }
    }
    return table;
  });
}

}  // namespace

Var matmul(Builder& b, Var left, Var right, bool transpose_left, bool transpose_right) {
  const bool is_row = b.rank(left) == 1;
  const bool is_column = b.rank(right) == 1;
  const prim::MatMul product{
      .transpose_a = transpose_left && !is_row, .transpose_b = transpose_right && !is_column, .result = b.dtype(left)};
  Var result = b.emit(product, {is_row ? unsqueeze(b, left, {0}) : left, is_column ? unsqueeze(b, right, {1}) : right});
  if (is_row) result = squeeze(b, result, {-2});
  return is_column ? squeeze(b, result, {-1}) : result;
}

Var standardize(Builder& b, Var x, const Integers& axes, double epsilon, EpsilonMode mode) {
  const Var wide = widened_real(b, x);
  const Var centered = b.subtract(wide, b.reduce(ReduceOp::mean, wide, axes, true));
  const Var variance = b.reduce(ReduceOp::mean, b.multiply(centered, centered), axes, true);
  return b.convert(b.divide(centered, root_of(b, variance, epsilon, mode)), b.dtype(x));
}

Var l2_normalize(Builder& b, Var x, const Integers& axes, double epsilon, EpsilonMode mode) {
  const Var wide = widened_real(b, x);
  const Var squares = b.reduce(ReduceOp::sum, b.multiply(wide, wide), axes, true);
  return b.convert(b.divide(wide, root_of(b, squares, epsilon, mode)), b.dtype(x));
}

Var batch_normalize(Builder& b, Var x, Var scale, Var bias, Var mean, Var variance, double epsilon, std::int64_t axis) {
  const Var wide = widened_real(b, x);
  const auto spread = [&](Var vector) { return along_axis(b, b.convert(vector, b.dtype(wide)), axis, b.rank(x)); };
  const Var deviation = root_of(b, spread(variance), epsilon, EpsilonMode::inside_root);
  const Var factor = b.divide(scale ? Term(spread(scale)) : Term(1), deviation);
  const Var offset = b.subtract(bias ? Term(spread(bias)) : Term(0), b.multiply(spread(mean), factor));
  return b.convert(b.add(b.multiply(wide, factor), offset), b.dtype(x));
}

Var local_response_normalize(Builder& b, Var x, const LocalResponse& response) {
  if (response.before < 0 || response.after < 0) fail_invalid("the window is empty");
  const Var wide = widened_real(b, x);
  Var sum = b.multiply(wide, wide);
  for (const std::int64_t axis : response.axes) {
    sum = sum_of_neighbours(b, sum, b.axis(x, axis), response.before, response.after);
  }
  const Var base = b.add(b.multiply(sum, response.alpha), response.bias);
  return b.convert(b.divide(wide, b.binary(prim::BinaryOp::power, base, response.beta)), b.dtype(x));
}

// One axis after another, from the last, so that the first of equal maxima is the first in row-major order.
Vars adaptive_pool(Builder& b, Var x, prim::PoolOp op, const Integers& sizes) {
  const std::int64_t rank = b.rank(x);
  if (std::ssize(sizes) != rank - 2)
    fail_invalid(counted(sizes.size(), "size"), " for the shape ", shape_text(b.dims(x)));
  const bool takes_max = op == prim::PoolOp::max;
  Var pooled = takes_max ? x : widened_real(b, x);
  Var places;
  if (takes_max) {
    Shape cells(b.dims(x).size(), 1);
    for (std::int64_t axis = 1; axis < rank - 1; ++axis) cells[static_cast<std::size_t>(axis)] = b.dim(x, axis);
    places = b.broadcast(b.reshape(b.iota(b.index(element_count(cells))), cells), b.shape_of(x));
  }
  for (std::int64_t axis = rank - 2; axis > 0; --axis) {
    const auto table = [&](BinTable kind) {
      return bin_table(b, kind, b.dim(x, axis), sizes[static_cast<std::size_t>(axis - 1)]);
    };
    const Var cells = table(BinTable::cells);
    Shape shares_shape{b.dim(cells, 0), b.dim(cells, 1)};
    shares_shape.resize(static_cast<std::size_t>(rank + 1 - axis), 1);
    const Var members = b.gather(pooled, cells, axis);
    if (takes_max) {
      const Var best = unsqueeze(b, b.emit(prim::ArgReduce{.axis = axis + 1}, {members}), {axis + 1});
      places =
          squeeze(b, b.emit(prim::GatherElements{.axis = axis + 1}, {b.gather(places, cells, axis), best}), {axis + 1});
      pooled = b.reduce(ReduceOp::max, members, {axis + 1}, false);
      continue;
    }
    const Var shares = b.reshape(b.convert(table(BinTable::shares), b.dtype(pooled)), shares_shape);
    const Var parts = op == prim::PoolOp::average ? b.multiply(members, shares) : members;
    pooled = b.reduce(ReduceOp::sum, b.select(b.equal(shares, 0), 0, parts), {axis + 1}, false);
  }
  return takes_max ? Vars{pooled, places} : Vars{b.convert(pooled, b.dtype(x))};
}

}  // namespace tl
