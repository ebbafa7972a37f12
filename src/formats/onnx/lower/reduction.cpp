// Reductions, running totals, rankings and the softmax family.

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::Integers;
using prim::ReduceOp;
using prim::UnaryOp;

struct Reduction {
  Builder& b;
  Integers axes;
  bool keeps_dims;

  Var operator()(ReduceOp op, Var x) const { return b.reduce(op, x, axes, keeps_dims); }
};

// With noop_with_empty_axes nothing is summed, but the steps before and after the sum still count.
void reduce_with(NodeLowering& n, Var (*compute)(Builder&, const Reduction&, Var)) {
  Builder& b = n.b;
  const Var x = n.input(0);
  Reduction reduction{b, list_operand(n, "axes", 1), n.boolean("keepdims")};
  if (!n.boolean("noop_with_empty_axes", false) && reduction.axes.empty()) reduction.axes = axes_between(0, b.rank(x));
  n.set_output(b.convert(compute(b, reduction, widened(b, x)), b.dtype(x)));
}

template <Var (*compute)(Builder&, const Reduction&, Var)>
void reduce(NodeLowering& n) {
  reduce_with(n, compute);
}

template <ReduceOp op, ReduceOp of_booleans = op>
Var plain(Builder& b, const Reduction& over, Var x) {
  return over(b.dtype(x) == DType::boolean ? of_booleans : op, x);
}

Var as_real(Builder& b, Var x) { return is_integer(b.dtype(x)) ? b.convert(x, DType::float64) : x; }

Var sum_of_sizes(Builder& b, const Reduction& over, Var x) { return over(ReduceOp::sum, b.unary(UnaryOp::abs, x)); }

Var sum_of_squares(Builder& b, const Reduction& over, Var x) { return over(ReduceOp::sum, b.multiply(x, x)); }

Var length(Builder& b, const Reduction& over, Var x) {
  return b.unary(UnaryOp::sqrt, sum_of_squares(b, over, as_real(b, x)));
}

Var log_of_sum(Builder& b, const Reduction& over, Var x) {
  return b.unary(UnaryOp::log, over(ReduceOp::sum, as_real(b, x)));
}

// What is taken out of exponents so that they do not overflow.
Var shift_for(Builder& b, Var largest) { return b.select(b.unary(UnaryOp::is_finite, largest), largest, 0); }

Var log_of_exponentials(Builder& b, const Reduction& over, Var x) {
  x = as_real(b, x);
  const Var shift = shift_for(b, b.reduce(ReduceOp::max, x, over.axes, true));
  return b.add(log_of_sum(b, over, b.unary(UnaryOp::exp, b.subtract(x, shift))), over(ReduceOp::max, shift));
}

template <bool largest>
void place_of_extreme(NodeLowering& n) {
  Builder& b = n.b;
  const std::int64_t axis = b.axis(n.input(0), n.integer("axis"));
  const Var places = b.emit(
      prim::ArgReduce{.axis = axis, .largest = largest, .last = n.boolean("select_last_index", false)}, {n.input(0)});
  n.set_output(n.boolean("keepdims") ? unsqueeze(b, places, {axis}) : places);
}

void top_k(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"sorted"});
  const Var count = opset_of(n) < 10 ? b.index(n.integer("k")) : n.input(1);
  const prim::TopK ranking{.axis = b.axis(n.input(0), n.integer("axis")), .largest = n.boolean("largest", true)};
  n.set_outputs(b.emit_all(ranking, {n.input(0), count}));
}

void running_sum(NodeLowering& n) {
  const prim::CumulativeSum sum{.axis = n.b.axis(n.input(0), n.b.integer(n.input(1))),
                                .exclusive = n.boolean("exclusive"),
                                .reverse = n.boolean("reverse")};
  n.set_output(n.b.emit(sum, {n.input(0)}));
}

// Moves the elements along the axis, towards its end for a positive distance, and fills up with `neutral`.
Var shifted(Builder& b, Var x, std::int64_t axis, std::int64_t distance, double neutral) {
  Integers before(static_cast<std::size_t>(b.rank(x)));
  Integers after = before;
  before[static_cast<std::size_t>(axis)] = distance;
  after[static_cast<std::size_t>(axis)] = -distance;
  return b.pad(x, before, after, prim::PadMode::constant, b.scalar_like(x, neutral));
}

// Each round doubles the stretch that an element has taken in.
Var running(Builder& b, Var x, std::int64_t axis, std::int64_t direction, double neutral,
            Var (*combine)(Builder&, Var, Var)) {
  const std::int64_t size = b.dim(x, axis);
  for (std::int64_t distance = 1; distance < size; distance = checked_multiply(distance, 2)) {
    x = combine(b, x, shifted(b, x, axis, distance * direction, neutral));
  }
  return x;
}

void running_product(NodeLowering& n) {
  Builder& b = n.b;
  Var x = widened(b, n.input(0));
  const std::int64_t axis = b.axis(x, b.integer(n.input(1)));
  const std::int64_t direction = n.boolean("reverse") ? -1 : 1;
  if (n.boolean("exclusive")) x = shifted(b, x, axis, direction, 1);
  x = running(b, x, axis, direction, 1,
              [](Builder& builder, Var left, Var right) { return builder.multiply(left, right); });
  n.set_output(b.convert(x, b.dtype(n.input(0))));
}

Var log_of_two_exponentials(Builder& b, Var left, Var right) {
  const Var larger = b.maximum(left, right);
  const Var gap = b.subtract(b.minimum(left, right), shift_for(b, larger));
  return b.add(larger, b.unary(UnaryOp::softplus, gap));
}

void running_log_of_exponentials(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = widened(b, n.input(0));
  const Var totals = running(b, x, b.axis(x, n.integer("axis")), 1, -infinity, log_of_two_exponentials);
  n.set_output(b.convert(totals, b.dtype(n.input(0))));
}

// Before opset 13, every axis from `axis` on is one row.
void apply_to_rows(NodeLowering& n, Var (*compute)(Builder&, Var, std::int64_t)) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const std::int64_t axis = b.axis(x, n.integer("axis"));
  if (opset_of(n) >= 13 || axis == b.rank(x) - 1) return n.set_output(compute(b, x, axis));
  n.set_output(b.reshape(compute(b, flatten_to_matrix(b, x, axis), 1), b.shape_of(x)));
}

template <bool is_log>
Var softmax(Builder& b, Var x, std::int64_t axis) {
  return b.softmax(x, axis, is_log);
}

Var hardmax(Builder& b, Var x, std::int64_t axis) {
  const Var places = b.emit(prim::ArgReduce{.axis = axis}, {x});
  return one_hot(b, places, size_of(b, x, axis), b.scalar_like(x, 1), b.scalar_like(x, 0), axis);
}

constexpr auto reduction_operators = std::to_array<Rule>({
    {"ArgMax", place_of_extreme<true>},
    {"ArgMin", place_of_extreme<false>},
    {"CumProd", running_product},
    {"CumSum", running_sum},
    {"Hardmax", [](NodeLowering& n) { apply_to_rows(n, hardmax); }},
    {"LogCumSumExp", running_log_of_exponentials},
    {"LogSoftmax", [](NodeLowering& n) { apply_to_rows(n, softmax<true>); }},
    {"ReduceL1", reduce<sum_of_sizes>},
    {"ReduceL2", reduce<length>},
    {"ReduceLogSum", reduce<log_of_sum>},
    {"ReduceLogSumExp", reduce<log_of_exponentials>},
    {"ReduceMax", reduce<plain<ReduceOp::max, ReduceOp::any>>},
    {"ReduceMean", reduce<plain<ReduceOp::mean>>},
    {"ReduceMin", reduce<plain<ReduceOp::min, ReduceOp::all>>},
    {"ReduceProd", reduce<plain<ReduceOp::product>>},
    {"ReduceSum", reduce<plain<ReduceOp::sum>>},
    {"ReduceSumSquare", reduce<sum_of_squares>},
    {"Softmax", [](NodeLowering& n) { apply_to_rows(n, softmax<false>); }},
    {"TopK", top_k},
});

}  // namespace

Rules reduction_rules() { return reduction_operators; }

}  // namespace tl::onnx
