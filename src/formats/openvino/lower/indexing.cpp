// Operators that read or write elements by their indices.
#include <algorithm>
#include <array>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

using prim::ScatterOp;

// The start, stop, step and axes are the inputs from `first` on.
Var sliced(NodeLowering& n, Var x, std::size_t first) {
  Builder& b = n.b;
  const Var axes = n.optional_input(first + 3);
  const prim::Integers listed = axes ? b.integers(axes) : axes_between(0, b.dim(n.input(first), 0));
  Var starts = b.list(n.input(first));
  // Unlike Python, OpenVINO moves a start before the first element onto it, also for a slice that runs backwards.
  const std::optional<Tensor> steps = b.known_tensor(n.input(first + 2));
  if (!steps || std::ranges::any_of(steps->to_integers(), [](std::int64_t step) { return step < 0; })) {
    starts = b.maximum(starts, b.multiply(b.sizes_of(x, listed), -1));
  }
  return b.slice(x, listed, starts, n.input(first + 1), n.input(first + 2));
}

void slice(NodeLowering& n) { n.set_output(sliced(n, n.input(0), 1)); }

// Slicing the elements' numbers gives the places of the updates.
void slice_scatter(NodeLowering& n) {
  Builder& b = n.b;
  const Var shape = b.shape_of(n.input(0));
  const Var flat = b.reshape(n.input(0), {-1});
  const Var places = b.reshape(sliced(n, b.reshape(b.iota(b.shape_of(flat)), shape), 2), {-1});
  n.set_output(b.reshape(b.emit(prim::ScatterElements{}, {flat, places, b.reshape(n.input(1), {-1})}), shape));
}

void gather(NodeLowering& n) {
  Builder& b = n.b;
  const std::int64_t batch = opset_of(n) >= 7 ? n.integer("batch_dims") : 0;
  const prim::Gather primitive{
      .axis = b.axis(n.input(0), b.integer(n.input(2))),
      .batch_rank = batch < 0 ? batch + b.rank(n.input(1)) : batch,
      .bad_index = opset_of(n) >= 8 ? prim::BadIndex::wrap_or_zero : prim::BadIndex::wrap_or_unpredictable};
  n.set_output(b.emit(primitive, {n.input(0), n.input(1)}));
}

void gather_elements(NodeLowering& n) {
  n.set_output(n.b.emit(prim::GatherElements{.axis = n.b.axis(n.input(0), n.integer("axis"))}, n.inputs()));
}

void gather_nd(NodeLowering& n) {
  const std::int64_t batch = n.integer("batch_dims");
  const Var result = n.b.emit(prim::GatherNd{.batch_rank = batch}, n.inputs());
  n.set_output(opset_of(n) < 8 && batch > 1 ? flatten(n.b, result, 0, batch - 1) : result);
}

void scatter_slices(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const std::int64_t axis = b.axis(x, b.integer(n.input(3)));
  const Var indices = b.reshape(n.input(1), {-1, 1});
  const Var shape = b.join_lists({b.sizes_of(x, axes_between(0, axis)), b.sizes_of(indices, {0}),
                                  b.sizes_of(x, axes_between(axis + 1, b.rank(x)))});
  const Var updates = b.move_axis(b.reshape(n.input(2), shape), axis, 0);
  n.set_output(b.move_axis(b.emit(prim::ScatterNd{}, {b.move_axis(x, axis, 0), indices, updates}), 0, axis));
}

ScatterOp scatter_op(NodeLowering& n) {
  using enum ScatterOp;
  return n.choice<ScatterOp>("reduction",
                             {{"none", replace},
                              {"copy", replace},
                              {"sum", add},
                              {"sub", add},
                              {"mean", add},
                              {"prod", multiply},
                              {"min", minimum},
                              {"max", maximum}},
                             "none");
}

void scatter_elements(NodeLowering& n) {
  Builder& b = n.b;
  const Var updates = n.input(2);
  const std::int64_t axis = b.axis(n.input(0), b.integer(n.input(3)));
  const auto scatter = [&](Var into, ScatterOp op, Var values) {
    return b.emit(prim::ScatterElements{.axis = axis, .op = op}, {into, n.input(1), values});
  };
  const auto filled_like = [&](Var like, double value) { return b.full(b.dtype(like), b.shape_of(like), value); };
  const ScatterOp op = scatter_op(n);
  const bool keeps_initial = n.boolean("use_init_val", true);
  Var x = n.input(0);
  if (!keeps_initial) {
    // Any one of the updates is neutral for a minimum or a maximum.
    const Var neutral = op == ScatterOp::add        ? filled_like(updates, 0)
                        : op == ScatterOp::multiply ? filled_like(updates, 1)
                                                    : updates;
    x = scatter(x, ScatterOp::replace, neutral);
  }
  x = scatter(x, op, updates);
  if (equal_ignoring_case(n.text("reduction", "none"), "mean")) {
    const Var counts = scatter(filled_like(x, keeps_initial ? 1 : 0), ScatterOp::add, filled_like(updates, 1));
    x = b.binary(is_integer(b.dtype(x)) ? prim::BinaryOp::floor_divide : prim::BinaryOp::divide, x,
                 b.maximum(counts, 1));
  }
  n.set_output(x);
}

void scatter_nd(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Var indices = n.input(1);
  const bool subtracts = equal_ignoring_case(n.text("reduction", "none"), "sub");
  Var updates = subtracts ? b.unary(prim::UnaryOp::negate, n.input(2)) : n.input(2);
  // A single element may come as a vector of one.
  if (b.rank(indices) == 1 && b.dim(indices, 0) == b.rank(x)) updates = b.reshape(updates, prim::Integers{});
  n.set_output(b.emit(prim::ScatterNd{.op = scatter_op(n)}, {x, indices, updates}));
}

void non_zero(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = b.rank(n.input(0)) == 0 ? b.reshape(n.input(0), {1}) : n.input(0);
  n.set_output(b.convert(b.emit(prim::NonZero{}, {x}), type_attribute(n, "output_type")));
}

void mark_indices(NodeLowering& n) {
  Builder& b = n.b;
  Var indices = b.convert(n.input(0), DType::int64);
  const Var depth = b.convert(scalar_input(n, 1), DType::int64);
  if (n.choice<bool>("negative_indices_mode", {{"normalize", true}, {"ignore_negative", false}}, "ignore_negative")) {
    indices = b.select(b.less(indices, 0), b.add(indices, depth), indices);
  }
  n.set_output(one_hot(b, indices, depth, n.input(2), n.input(3), n.integer("axis")));
}

void search_sorted(NodeLowering& n) {
  const Var places = n.b.emit(prim::SearchSorted{.counts_equal = n.boolean("right_mode")}, n.inputs());
  n.set_output(n.b.convert(places, type_attribute(n, "output_type")));
}

constexpr auto indexing_operators = std::to_array<Rule>({
    {"Gather", gather},
    {"GatherElements", gather_elements},
    {"GatherND", gather_nd},
    {"NonZero", non_zero},
    {"OneHot", mark_indices},
    {"ScatterElementsUpdate", scatter_elements},
    {"ScatterNDUpdate", scatter_nd},
    {"ScatterUpdate", scatter_slices},
    {"SearchSorted", search_sorted},
    {"Slice", slice},
    {"SliceScatter", slice_scatter},
});

}  // namespace

Rules indexing_rules() { return indexing_operators; }

}  // namespace tl::openvino
