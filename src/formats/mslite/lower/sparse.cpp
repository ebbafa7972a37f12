// TensorFlow's sparse tensors, which are rows of coordinates with their values, and its ragged ranges.
#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"
#include "program/composite/axes.h"
#include "program/composite/scatter.h"

namespace tl::mslite {
namespace {

using prim::ReduceOp;

Vars lower_sparse_to_dense(Operation& op) {
  const Vars values = op.inputs(2);
  if (values.size() != 2) fail_invalid("it has ", counted(op.input_count(), "input"), ", but needs 4");
  return {sparse_to_dense(op.b, op.input(0), op.list_input(1), values[0], values[1])};
}

// The elements that one step along each axis skips.
Var strides_of(Builder& b, Var shape) {
  std::vector<IntegerList> strides;
  for (const std::int64_t axis : axes_between(0, b.dim(shape, 0))) {
    strides.emplace_back(b.reduce(ReduceOp::product, b.slice(shape, 0, axis + 1, slice_end), {0}, true));
  }
  return b.join_lists(strides);
}

Vars lower_sparse_reshape(Operation& op) {
  Builder& b = op.b;
  const Var from = op.list_input(1);
  const Var wanted = op.list_input(2);
  const Var stated = b.reduce(ReduceOp::product, b.unary(prim::UnaryOp::abs, wanted), {0}, true);
  const Var to = b.select(b.less(wanted, 0), b.divide(b.reduce(ReduceOp::product, from, {0}, true), stated), wanted);
  const Var places = b.reduce(ReduceOp::sum, b.multiply(op.input_as(0, DType::int64), strides_of(b, from)), {1}, true);
  return {as_int32(b, b.binary(prim::BinaryOp::remainder, b.divide(places, strides_of(b, to)), to)), as_int32(b, to)};
}

// The new entries go after the old, and a stable sort by row puts them in place.
Vars lower_sparse_fill_empty_rows(Operation& op) {
  Builder& b = op.b;
  const Var coordinates = op.input_as(0, DType::int64);
  const Var rows = b.slice(coordinates, 1, 0, 1);
  const Var count = b.sizes_of(rows, {0});
  const Var is_empty = b.emit(prim::ScatterNd{}, {b.full(DType::boolean, b.slice(op.list_input(2), 0, 0, 1), 1), rows,
                                                  b.full(DType::boolean, count, 0)});
  const Var empty_rows = b.transpose(b.emit(prim::NonZero{}, {is_empty}), {1, 0});
  const Var all = b.concat({coordinates, b.pad(empty_rows, {0, 0}, {0, b.dim(coordinates, 1) - 1})}, 0);
  const Var defaults = b.broadcast(b.reshape(op.input(3), {1}), b.sizes_of(empty_rows, {0}));

  const Var total = b.sizes_of(all, {0});
  const Var order = b.emit_all(prim::TopK{.largest = false}, {b.gather(all, b.index(0), 1), total})[1];
  const Var places = b.emit(prim::ScatterElements{}, {order, order, b.iota(total)});
  return {as_int32(b, b.gather(all, order, 0)), b.gather(b.concat({op.input(1), defaults}, 0), order, 0), is_empty,
          as_int32(b, b.slice(places, {0}, {0}, count, {1}))};
}

Vars lower_ragged_range(Operation& op) {
  Builder& b = op.b;
  const Vars bounds = op.inputs();
  if (bounds.size() != 3) fail_invalid("it has ", counted(bounds.size(), "input"), ", but needs 3");
  const auto reals = [&](Var x) { return b.convert(b.reshape(x, {-1}), DType::float32); };
  const Var steps = b.divide(reals(b.subtract(bounds[1], bounds[0])), reals(bounds[2]));
  const Var lengths = b.convert(b.maximum(b.round(steps, prim::Rounding::ceil), 0), DType::int64);
  const Var ends = b.emit(prim::CumulativeSum{}, {lengths});
  const Var splits = b.join_lists({{0}, ends});

  const Var places = b.iota(b.slice(splits, 0, -1, slice_end));
  const Var rows = b.emit(prim::SearchSorted{.counts_equal = true}, {ends, places});
  const auto by_row = [&](Var x) { return b.gather(b.broadcast(x, b.shape_of(lengths)), rows, 0); };
  const Var within = b.convert(b.subtract(places, b.gather(splits, rows, 0)), b.dtype(bounds[0]));
  return {as_int32(b, splits), b.add(by_row(bounds[0]), b.multiply(within, by_row(bounds[2])))};
}

constexpr auto sparse_operators = std::to_array<Rule>({
    {"RaggedRange", lower_ragged_range},
    {"SparseFillEmptyRows", lower_sparse_fill_empty_rows},
    {"SparseReshape", lower_sparse_reshape},
    {"SparseToDense", lower_sparse_to_dense},
});

}  // namespace

Rules sparse_rules() { return sparse_operators; }

}  // namespace tl::mslite
