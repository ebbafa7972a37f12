#include <array>
#include <cmath>

#include "formats/mslite/lower/operation.h"
#include "formats/mslite/release.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

using prim::ReduceOp;

// None stands for all.
prim::Integers reduced_axes(Operation& op) {
  const prim::Integers axes = op.input_count() > 1 ? op.b.integers(op.input(1)) : prim::Integers{};
  return axes.empty() ? axes_between(0, op.b.rank(op.input(0))) : axes;
}

Vars lower_reduce(Operation& op) {
  constexpr double least_coefficient = 1e-5;
  Builder& b = op.b;
  Var x = op.input(0);
  const auto kind = op.n.choice<ReduceOp>("mode", {{"ReduceMean", ReduceOp::mean},
                                                   {"ReduceMax", ReduceOp::max},
                                                   {"ReduceMin", ReduceOp::min},
                                                   {"ReduceProd", ReduceOp::product},
                                                   {"ReduceSum", ReduceOp::sum},
                                                   {"ReduceSumSquare", ReduceOp::sum},
                                                   {"ReduceASum", ReduceOp::sum},
                                                   {"ReduceL2", ReduceOp::sum},
                                                   {"ReduceAll", ReduceOp::all}});
  const std::string mode = op.n.text("mode");
  if (mode == "ReduceSumSquare" || mode == "ReduceL2") x = b.multiply(x, x);
  if (mode == "ReduceASum") x = b.unary(prim::UnaryOp::abs, x);

  prim::Integers axes = reduced_axes(op);
  const bool to_end = op.n.boolean("reduce_to_end") && !axes.empty();
  if (to_end) axes = axes_between(b.axis(x, axes[0]), b.rank(x));
  Var result = b.reduce(kind, x, axes, op.n.boolean("keep_dims") && !to_end);
  if (mode == "ReduceL2") result = b.unary(prim::UnaryOp::sqrt, result);
  const double coefficient = op.n.real("coeff");
  return {to_end && std::abs(coefficient) > least_coefficient ? b.multiply(result, coefficient) : result};
}

Vars lower_all(Operation& op) {
  return {op.b.reduce(ReduceOp::all, op.input_as(0, DType::boolean), reduced_axes(op), op.n.integer("keep_dims") != 0)};
}

// Gives the loss, and the sum of the labels' weights.
Vars lower_negative_log_likelihood(Operation& op) {
  Builder& b = op.b;
  const Var labels = op.list_input(1);
  const Var weights = b.gather(op.input(2), labels, 0);
  const Var scores = b.reshape(op.input(0), b.join_lists({b.shape_of(labels), {-1}}));
  const Var chosen = b.emit(prim::Gather{.axis = 1, .batch_rank = 1}, {scores, labels});
  const Var losses = b.multiply(b.unary(prim::UnaryOp::negate, chosen), weights);
  const auto sum = [&](Var x) { return b.reduce(ReduceOp::sum, x, {0}, false); };
  const std::string reduction = op.n.text("reduction");
  if (reduction == "NONE") return {losses, sum(weights)};
  return {reduction == "MEAN" ? b.divide(sum(losses), sum(weights)) : sum(losses), sum(weights)};
}

Vars find_extremes(Operation& op, bool largest) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const std::int64_t axis = b.axis(x, op.input_count() > 1 ? b.integer(op.input(1)) : op.n.integer("axis"));
  const std::int64_t count = std::max<std::int64_t>(op.n.integer("top_k"), 1);
  Vars found = b.emit_all(prim::TopK{.axis = axis, .largest = largest}, {x, b.index(count)});
  if (!op.n.boolean("keep_dims") && count == 1) {
    for (Var& part : found) part = squeeze(b, part, {axis});
  }
  if (op.n.boolean("out_max_value") && op.n.output_count() == 1) return {found[0]};
  return {as_int32(b, found[1]), found[0]};
}

Vars lower_top_k(Operation& op) {
  Builder& b = op.b;
  // Most converters leave it 0, and the runtime does not read it.
  op.n.ignore({"largest"});
  const Var x = op.input(0);
  const std::int64_t axis = op.n.integer("axis");
  // The first runtimes of this schema took the last axis, and their converters left it 0.
  const Attributes metadata = op.n.model[op.n.model.header.metadata];
  const Literal* converter = find_attribute(metadata, converter_key);
  const auto release = converter != nullptr ? release_named(converter->text) : std::nullopt;
  const bool is_early = release && *release < Release{1, 4};
  const prim::TopK top{.axis = b.axis(x, is_early ? -1 : axis), .in_index_order = !op.n.boolean("sorted")};
  const Vars found = b.emit_all(top, {x, op.input(1)});
  return {found[0], as_int32(b, found[1])};
}

Vars lower_cumulative_sum(Operation& op) {
  const Var x = op.input(0);
  const std::int64_t axis = op.b.axis(x, op.b.integer(op.input(1)));
  return {op.b.emit(prim::CumulativeSum{axis, op.n.boolean("exclusive"), op.n.boolean("reverse")}, {x})};
}

// A segment outside 0..count-1 drops its row.
Var sum_segments(Builder& b, Var x, Var segments, Var count) {
  const Var row_shape = b.sizes_of(x, axes_between(b.rank(segments), b.rank(x)));
  const Var zeros = b.full(b.dtype(x), b.join_lists({count, row_shape}), 0);
  return b.emit(prim::ScatterNd{prim::ScatterOp::add, prim::BadIndex::zero}, {zeros, unsqueeze(b, segments, {-1}), x});
}

Vars lower_sparse_segment_sum(Operation& op) {
  Builder& b = op.b;
  const Var segments = op.list_input(2);
  const Var count = b.add(b.slice(segments, 0, -1, slice_end), 1);
  return {sum_segments(b, b.gather(op.input(0), op.input(1), 0), segments, count)};
}

constexpr auto reduction_operators = std::to_array<Rule>({
    {"All", lower_all},
    {"ArgMaxFusion", [](Operation& op) { return find_extremes(op, true); }},
    {"ArgMinFusion", [](Operation& op) { return find_extremes(op, false); }},
    {"CumSum", lower_cumulative_sum},
    {"NLLLoss", lower_negative_log_likelihood},
    {"ReduceFusion", lower_reduce},
    {"SparseSegmentSum", lower_sparse_segment_sum},
    {"TopKFusion", lower_top_k},
    {"UnsortedSegmentSum",
     [](Operation& op) { return Vars{sum_segments(op.b, op.input(0), op.input(1), op.list_input(2))}; }},
});

}  // namespace

Rules reduction_rules() { return reduction_operators; }

}  // namespace tl::mslite
