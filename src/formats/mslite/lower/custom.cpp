// The types of Custom that are MindSpore Lite's own and that its CPU runtime has a kernel for.
#include <algorithm>
#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"
#include "program/composite/recurrent.h"

namespace tl::mslite {
namespace {

// The converter folds arithmetic on a shape into matrices, one for each output, that multiply the sizes and a 1.
Vars lower_shape_fusion(Operation& op) {
  Builder& b = op.b;
  const Var sizes = b.convert(b.join_lists({b.shape_of(op.n.input(0)), {1}}), DType::float32);
  Vars results;
  for (std::size_t index = 1; index < op.input_count(); ++index) {
    results.push_back(b.reduce(prim::ReduceOp::sum, as_int32(b, b.multiply(op.input(index), sizes)), {-1}, false));
  }
  return results;
}

// PyTorch's GRU: the gates are reset, update and candidate, and each of the two products has a bias.
Vars lower_custom_gru(Operation& op) {
  Builder& b = op.b;
  const auto gates = [&](std::size_t index) { return reorder_gates(b, op.input(index), {1, 0, 2}); };
  const Vars state_biases = split_evenly(b, gates(4), 0, 3);
  const Var shared_bias = b.concat({state_biases[0], state_biases[1], b.multiply(state_biases[2], 0)}, 0);
  const Cell cell{.kind = CellKind::gru,
                  .weights = gates(1),
                  .recurrent_weights = gates(2),
                  .bias = b.add(gates(3), shared_bias),
                  .resets_after_product = true,
                  .candidate_bias = state_biases[2]};
  const Var hidden = b.reshape(op.input(5), b.join_lists({b.sizes_of(op.input(0), {1}), {-1}}));
  return {recurrent_sequence(b, cell, op.input(0), {.hidden = hidden}, {}, false).outputs};
}

Vars lower_masked_fill(Operation& op) {
  const Var x = op.input(0);
  const Var fill = op.b.reshape(op.input_as(2, op.b.dtype(x)), prim::Integers{});
  return {op.b.select(op.input_as(1, DType::boolean), fill, x)};
}

Vars lower_scatter_max(Operation& op) {
  return {op.b.emit(prim::ScatterNd{.op = prim::ScatterOp::maximum}, {op.input(0), op.input(1), op.input(2)})};
}

constexpr auto own_types = std::to_array<Rule>({
    {"CustomGRU", lower_custom_gru},
    {"IsInf", [](Operation& op) { return Vars{op.b.unary(prim::UnaryOp::is_infinite, op.input(0))}; }},
    {"MaskedFill", lower_masked_fill},
    {"ShapeFusion", lower_shape_fusion},
    {"TensorScatterMax", lower_scatter_max},
});

Vars lower_custom(Operation& op) {
  const std::string type = op.n.text("type", "");
  const auto own = std::ranges::find(own_types, type, &Rule::primitive);
  if (own == own_types.end()) fail_unsupported("the vendor operator Custom of type ", printable(type));
  op.n.ignore({"attr"});
  return own->lower(op);
}

constexpr auto custom_operators = std::to_array<Rule>({{"Custom", lower_custom}});

}  // namespace

Rules custom_rules() { return custom_operators; }

}  // namespace tl::mslite
