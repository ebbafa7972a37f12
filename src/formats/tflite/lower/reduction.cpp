// Operators that combine the elements along axes.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/products.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/axes.h"

namespace tl::tflite {
namespace {

using prim::ReduceOp;

// Distinct, ascending and not negative.
prim::Integers axes_of(NodeLowering& n) {
  const Var x = n.input(0);
  if (n.b.rank(x) == 0) return {};
  prim::Integers axes = n.b.integers(n.input(1));
  for (std::int64_t& axis : axes) axis = n.b.axis(x, axis);
  std::ranges::sort(axes);
  axes.erase(std::ranges::unique(axes).begin(), axes.end());
  return axes;
}

std::int64_t reduced_count(NodeLowering& n) {
  std::int64_t count = 1;
  for (const std::int64_t axis : axes_of(n)) count = checked_multiply(count, n.b.dim(n.input(0), axis));
  return count;
}

Var reduce(NodeLowering& n, ReduceOp op, Var x) { return n.b.reduce(op, x, axes_of(n), n.boolean("keep_dims")); }

template <ReduceOp op>
void reduce_stored(NodeLowering& n) {
  n.set_output(reduce(n, op, n.input(0)));
}

// A mean divides the multiplier by the count, after raising it by as many bits as that takes off.
template <ReduceOp op>
void total(NodeLowering& n) {
  if (!is_quantized(n, 0)) return reduce_stored<op>(n);
  Builder& b = n.b;
  const Affine from = input_affine(n, 0);
  const std::int64_t count = reduced_count(n);
  FixedPoint factor = fixed_point(from.scale / output_affine(n).scale);
  if (op == ReduceOp::mean && count > 0) {
    const auto bits =
        std::min<std::int64_t>({std::bit_width(static_cast<std::uint64_t>(count)) - 1, 32, 62 - factor.shift});
    factor = {(factor.multiplier << bits) / count, factor.shift + bits};
  }
  const Var sums =
      b.subtract(reduce(n, ReduceOp::sum, as_int32(b, n.input(0))), checked_multiply(from.zero_point, count));
  n.set_output(stored_form(b, rescale(b, sums, factor.multiplier, factor.shift), output_affine(n)));
}

// Each multiplication is followed by an equal share of the scaling.
void product(NodeLowering& n) {
  if (!is_quantized(n, 0)) return reduce_stored<ReduceOp::product>(n);
  Builder& b = n.b;
  const std::int64_t count = reduced_count(n);
  if (count == 0) fail_unsupported("the product of no quantised values");
  const double factor = input_affine(n, 0).scale / std::pow(output_affine(n).scale, 1.0 / static_cast<double>(count));
  const Var x = b.convert(centered_input(n, 0), DType::int64);
  const prim::Integers axes = axes_of(n);
  prim::Integers order = axes;
  std::ranges::set_difference(axes_between(0, b.rank(x)), axes, std::back_inserter(order));
  const Var rows = b.reshape(b.transpose(x, order), {count, -1});
  const Var total = b.repeat(b.index(count - 1), {b.gather(rows, b.index(0), 0)}, [&](Var step, const Vars& so_far) {
    const Var next = b.multiply(so_far[0], b.gather(rows, b.add(step, 1), 0));
    return Vars{b.convert(rescale_sums(b, next, {factor}), DType::int64)};
  })[0];
  const Var steps = b.reshape(rescale_sums(b, total, {factor}), b.static_shape(reduce(n, ReduceOp::max, x)));
  n.set_output(stored_form(b, steps, output_affine(n)));
}

template <bool largest>
void arg_extreme(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"output_type"});
  const Var x = b.dtype(n.input(0)) == DType::boolean ? as_int32(b, n.input(0)) : n.input(0);
  n.set_output(
      as_stated(n, b.emit(prim::ArgReduce{.axis = b.axis(x, b.integer(n.input(1))), .largest = largest}, {x})));
}

void cumulative_sum(NodeLowering& n) {
  const Var x = plain_input(n, 0);
  n.set_output(n.b.emit(
      prim::CumulativeSum{n.b.axis(x, n.b.integer(n.input(1))), n.boolean("exclusive"), n.boolean("reverse")}, {x}));
}

void top_k(NodeLowering& n) {
  const Vars best = n.b.emit_all(prim::TopK{.axis = n.b.axis(n.input(0), -1)}, {n.input(0), n.input(1)});
  n.set_outputs({best[0], as_stated(n, best[1], 1)});
}

// A segment that has no entries holds `empty`.
Var by_segment(NodeLowering& n, prim::ScatterOp op, Var count, double empty) {
  Builder& b = n.b;
  const Var x = plain_input(n, 0);
  const Var ids = n.input(1);
  const Var shape = b.join_lists({count, b.slice(b.shape_of(x), 0, b.rank(ids), slice_end)});
  return b.emit(prim::ScatterNd{op, prim::BadIndex::zero},
                {b.full(b.dtype(x), shape, empty), unsqueeze(b, ids, {-1}), x});
}

void sorted_segment_sum(NodeLowering& n) {
  const Var last = n.b.reduce(ReduceOp::max, n.b.join_lists({{-1}, list_input(n, 1)}), {0}, true);
  n.set_output(by_segment(n, prim::ScatterOp::add, n.b.add(last, 1), 0));
}

template <prim::ScatterOp op>
void unsorted_segments(NodeLowering& n) {
  const DType dtype = n.b.dtype(n.input(0));
  double empty = op == prim::ScatterOp::multiply ? 1 : 0;
  const double largest = std::numeric_limits<float>::max();
  if (op == prim::ScatterOp::minimum) empty = is_real(dtype) ? largest : static_cast<double>(highest_of(dtype));
  if (op == prim::ScatterOp::maximum) empty = is_real(dtype) ? -largest : static_cast<double>(lowest_of(dtype));
  n.set_output(by_segment(n, op, list_input(n, 2), empty));
}

constexpr auto reduction_operators = std::to_array<Rule>({
    {"ARG_MAX", arg_extreme<true>},
    {"ARG_MIN", arg_extreme<false>},
    {"CUMSUM", cumulative_sum},
    {"MEAN", total<ReduceOp::mean>},
    {"REDUCE_ALL", reduce_stored<ReduceOp::all>},
    {"REDUCE_ANY", reduce_stored<ReduceOp::any>},
    {"REDUCE_MAX", reduce_stored<ReduceOp::max>},
    {"REDUCE_MIN", reduce_stored<ReduceOp::min>},
    {"REDUCE_PROD", product},
    {"SEGMENT_SUM", sorted_segment_sum},
    {"SUM", total<ReduceOp::sum>},
    {"TOPK_V2", top_k},
    {"UNSORTED_SEGMENT_MAX", unsorted_segments<prim::ScatterOp::maximum>},
    {"UNSORTED_SEGMENT_MIN", unsorted_segments<prim::ScatterOp::minimum>},
    {"UNSORTED_SEGMENT_PROD", unsorted_segments<prim::ScatterOp::multiply>},
    {"UNSORTED_SEGMENT_SUM", unsorted_segments<prim::ScatterOp::add>},
});

}  // namespace

Rules reduction_rules() { return reduction_operators; }

}  // namespace tl::tflite
