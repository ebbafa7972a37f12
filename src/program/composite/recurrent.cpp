#include "program/composite/recurrent.h"

#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl {
namespace {

std::int64_t gate_count(CellKind kind) { return kind == CellKind::rnn ? 1 : kind == CellKind::gru ? 3 : 4; }

Var activated(Builder& b, const Cell& cell, std::size_t which, Var x, bool is_clipped = true) {
  const bool is_sigmoid = which == 0 && cell.kind != CellKind::rnn;
  const prim::Unary usual{.op = is_sigmoid ? prim::UnaryOp::sigmoid : prim::UnaryOp::tanh};
  if (is_clipped && cell.clip > 0) x = b.clamp(x, -cell.clip, cell.clip);
  return b.emit(which < cell.activations.size() ? cell.activations[which] : usual, {x});
}

Var with_bias(Builder& b, Var x, Var bias) { return bias ? b.add(x, bias) : x; }

Var projected(Builder& b, const Cell& cell, Var x) {
  return with_bias(b, matmul(b, x, cell.weights, false, true), cell.bias);
}

CellState gru_step(Builder& b, const Cell& cell, Var projection, Var hidden) {
  const Vars inputs = split_evenly(b, projection, 1, 3);
  const Vars weights = split_evenly(b, cell.recurrent_weights, 0, 3);
  const auto recurrent = [&](std::size_t gate, Var x) { return matmul(b, x, weights[gate], false, true); };
  const Var update = activated(b, cell, 0, b.add(inputs[0], recurrent(0, hidden)));
  const Var reset = activated(b, cell, 0, b.add(inputs[1], recurrent(1, hidden)));
  const Var memory = cell.resets_after_product
                         ? b.multiply(reset, with_bias(b, recurrent(2, hidden), cell.candidate_bias))
                         : recurrent(2, b.multiply(reset, hidden));
  const Var candidate = activated(b, cell, 1, b.add(inputs[2], memory));
  return {.hidden = b.add(b.multiply(b.subtract(1, update), candidate), b.multiply(update, hidden))};
}

CellState step_from(Builder& b, const Cell& cell, Var projection, CellState state) {
  const std::int64_t rows = b.dim(cell.recurrent_weights, 0);
  if (rows !=
      checked_multiply(b.dim(cell.projection ? cell.projection : cell.recurrent_weights, 1), gate_count(cell.kind))) {
    fail_invalid("recurrent weights of shape ", shape_text(b.dims(cell.recurrent_weights)), " are not for ",
                 counted(static_cast<std::uint64_t>(gate_count(cell.kind)), "gate"));
  }
  if (cell.kind == CellKind::gru) return gru_step(b, cell, projection, state.hidden);
  const Var sums = b.add(projection, matmul(b, state.hidden, cell.recurrent_weights, false, true));
  if (cell.kind == CellKind::rnn) return {.hidden = activated(b, cell, 0, sums)};
  const Vars gates = split_evenly(b, sums, 1, 4);
  const Vars peepholes = cell.peepholes ? split_evenly(b, cell.peepholes, 0, 3) : Vars(3);
  const auto gate = [&](Var sum, Var peephole, Var seen) {
    return activated(b, cell, 0, peephole ? b.add(sum, b.multiply(peephole, seen)) : sum);
  };
  const Var kept = b.multiply(gate(gates[1], peepholes[1], state.cell), state.cell);
  const Var input = gate(gates[0], peepholes[0], state.cell);
  const Var memory = b.add(kept, b.multiply(input, activated(b, cell, 1, gates[2])));
  const Var output = gate(gates[3], peepholes[2], memory);
  const Var hidden = b.multiply(output, activated(b, cell, 2, memory, false));
  return {.hidden = cell.projection ? matmul(b, hidden, cell.projection, false, true) : hidden, .cell = memory};
}

Var mixed(Builder& b, Var old, Var fresh, double kept) {
  return kept == 0 ? fresh : b.add(b.multiply(old, kept), b.multiply(fresh, 1 - kept));
}

}  // namespace

Var reorder_gates(Builder& b, Var x, const prim::Integers& order) {
  const Vars gates = split_evenly(b, x, 0, std::ssize(order));
  Vars reordered;
  for (const std::int64_t gate : order) reordered.push_back(gates[static_cast<std::size_t>(gate)]);
  return b.concat(std::move(reordered), 0);
}

CellState recurrent_step(Builder& b, const Cell& cell, Var x, CellState state) {
  return step_from(b, cell, projected(b, cell, x), state);
}

// Backwards, the steps past a sequence's length come first, and leave its state as it is.
SequenceResult recurrent_sequence(Builder& b, const Cell& cell, Var x, CellState state, Var lengths, bool backwards) {
  const Var projections = projected(b, cell, x);
  const Var steps = b.reshape(b.sizes_of(x, {0}), {});
  const Var ends = lengths ? along_axis(b, b.convert(lengths, DType::int64), 0, 2) : Var{};
  const bool has_cell = cell.kind == CellKind::lstm;
  const auto state_of = [&](const Vars& values) { return CellState{values[0], has_cell ? values[1] : Var{}}; };
  const auto values_of = [&](CellState now) { return has_cell ? Vars{now.hidden, now.cell} : Vars{now.hidden}; };
  const auto body = [&](Var step, const Vars& carried) {
    const Var time = backwards ? b.subtract(b.subtract(steps, 1), step) : step;
    const CellState old = state_of(carried);
    const CellState fresh = step_from(b, cell, b.gather(projections, time, 0), old);
    Vars next = values_of(
        {mixed(b, old.hidden, fresh.hidden, cell.kept_hidden), mixed(b, old.cell, fresh.cell, cell.kept_cell)});
    Var output = fresh.hidden;
    if (ends) {
      const Var is_inside = b.less(time, ends);
      output = b.select(is_inside, output, 0);
      for (std::size_t i = 0; i < next.size(); ++i) next[i] = b.select(is_inside, next[i], carried[i]);
    }
    next.push_back(unsqueeze(b, output, {0}));
    return next;
  };
  const Vars results = b.repeat(steps, values_of(state), body, {{.axis = 0, .reverse = backwards}});
  return {results.back(), state_of(results)};
}

}  // namespace tl
