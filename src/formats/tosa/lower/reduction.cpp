#include <array>

#include "formats/tosa/lower/operands.h"

namespace tl::tosa {
namespace {

using prim::ReduceOp;

void lower_reduce(NodeLowering& n, ReduceOp op) {
  const Var x = n.input(0);
  const prim::Overflow overflow = op == ReduceOp::sum ? prim::Overflow::unpredictable : prim::Overflow::wrap;
  n.set_output(n.b.emit(
      prim::Reduce{.op = op, .axes = {axis_of(n, x)}, .keep_dims = true, .nan = nan_mode_of(n), .overflow = overflow},
      {x}));
}

template <ReduceOp op>
void reduce(NodeLowering& n) {
  lower_reduce(n, op);
}

void lower_argmax(NodeLowering& n) {
  const Var x = n.input(0);
  n.set_output(
      n.b.convert(n.b.emit(prim::ArgReduce{.axis = axis_of(n, x), .nan = nan_mode_of(n)}, {x}), result_dtype(n)));
}

constexpr auto reduction_operators = std::to_array<OperatorRule>({
    {"ARGMAX", lower_argmax},
    {"REDUCE_ALL", reduce<ReduceOp::all>},
    {"REDUCE_ANY", reduce<ReduceOp::any>},
    {"REDUCE_MAX", reduce<ReduceOp::max>},
    {"REDUCE_MIN", reduce<ReduceOp::min>},
    {"REDUCE_PRODUCT", reduce<ReduceOp::product>},
    {"REDUCE_SUM", reduce<ReduceOp::sum>},
});

}  // namespace

OperatorRules reduction_rules() { return reduction_operators; }

}  // namespace tl::tosa
