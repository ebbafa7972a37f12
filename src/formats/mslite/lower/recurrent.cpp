#include "program/composite/recurrent.h"

#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

constexpr std::int64_t lstm_gates = 4;

struct Layer {
  CellKind kind = CellKind::lstm;
  // The first axis of each is the direction.
  Var weights;
  Var recurrent_weights;
  Var bias;
  Var hidden;
  Var cell;
  prim::Integers gate_order;
  Var lengths;
};

std::int64_t directions_of(Operation& op) { return op.n.boolean("bidirectional") ? 2 : 1; }

// The outputs as [time, direction, batch, hidden], and the last states.
Vars run_layer(Operation& op, const Layer& layer) {
  Builder& b = op.b;
  Vars outputs;
  Vars hidden;
  Vars cells;
  for (std::int64_t direction = 0; direction < directions_of(op); ++direction) {
    const auto part = [&](Var x) { return x ? b.gather(x, b.index(direction), 0) : x; };
    const auto gates = [&](Var x) { return x ? reorder_gates(b, part(x), layer.gate_order) : x; };
    const Cell cell{layer.kind, gates(layer.weights), gates(layer.recurrent_weights), gates(layer.bias)};
    const SequenceResult result =
        recurrent_sequence(b, cell, op.input(0), {part(layer.hidden), part(layer.cell)}, layer.lengths, direction == 1);
    outputs.push_back(result.outputs);
    hidden.push_back(result.state.hidden);
    cells.push_back(result.state.cell);
  }
  Vars results{stack(b, outputs, 1), stack(b, hidden, 0)};
  if (layer.cell) results.push_back(stack(b, cells, 0));
  return results;
}

// Each direction has one bias for the input's product and one for the state's.
Var summed_biases(Operation& op, Var biases) {
  return op.b.reduce(prim::ReduceOp::sum, op.b.reshape(biases, {directions_of(op), 2, -1}), {1}, false);
}

Var state_input(Operation& op, std::size_t index) {
  Builder& b = op.b;
  return b.reshape(op.input(index), b.join_lists({{directions_of(op)}, b.sizes_of(op.input(0), {1}), {-1}}));
}

// MindSpore's own form packs all input weights, all recurrent weights and any biases into one tensor.
Vars lower_packed_lstm(Operation& op) {
  Builder& b = op.b;
  const std::int64_t directions = directions_of(op);
  const std::int64_t hidden = b.dim(op.input(2), -1);
  const std::int64_t rows = checked_multiply(directions * lstm_gates, hidden);
  const Vars parts = split_sizes(b, b.reshape(op.input(3), {-1}), 0,
                                 {checked_multiply(rows, b.dim(op.input(0), 2)), checked_multiply(rows, hidden), -1});
  const std::int64_t biases = b.dim(parts[2], 0);
  if (biases != 0 && biases != rows) fail_unsupported("LSTM weights in the layout of a GPU, or of several layers");
  const prim::Integers matrices{directions, lstm_gates * hidden, -1};
  Vars results = run_layer(op, {.weights = b.reshape(parts[0], matrices),
                                .recurrent_weights = b.reshape(parts[1], matrices),
                                .bias = biases == 0 ? Var{} : b.reshape(parts[2], {directions, -1}),
                                .hidden = state_input(op, 1),
                                .cell = state_input(op, 2),
                                .gate_order = {0, 1, 2, 3}});
  results[0] = flatten(b, b.transpose(results[0], {0, 2, 1, 3}), 2, 3);
  // Any further outputs are workspace for training.
  results.resize(std::max(results.size(), op.n.output_count()), b.full(DType::float32, {0}, 0));
  return results;
}

// The other form is ONNX's, whose gates are input, output, forget, candidate.
Vars lower_lstm(Operation& op) {
  // The operands' shapes say the same. Zoneout and projection are not read, and so refused.
  op.n.ignore({"has_bias", "input_size", "hidden_size", "num_layers", "num_directions", "dropout"});
  if (op.input_count() == 4) return lower_packed_lstm(op);
  if (op.input_count() > 6) fail_unsupported("an LSTM with a projection");
  return run_layer(op, {.weights = op.input(1),
                        .recurrent_weights = op.input(2),
                        .bias = summed_biases(op, op.input(3)),
                        .hidden = state_input(op, 4),
                        .cell = state_input(op, 5),
                        .gate_order = {0, 2, 3, 1}});
}

Vars lower_gru(Operation& op) {
  Builder& b = op.b;
  // One length serves the whole batch.
  const Var lengths =
      op.input_count() > 5 ? b.broadcast(b.slice(op.list_input(5), 0, 0, 1), b.sizes_of(op.input(0), {1})) : Var{};
  return run_layer(op, {.kind = CellKind::gru,
                        .weights = op.input(1),
                        .recurrent_weights = op.input(2),
                        .bias = summed_biases(op, op.input(3)),
                        .hidden = state_input(op, 4),
                        .gate_order = {0, 1, 2},
                        .lengths = lengths});
}

constexpr auto rules = std::to_array<Rule>({{"GRU", lower_gru}, {"LSTM", lower_lstm}});

}  // namespace

Rules recurrent_rules() { return rules; }

}  // namespace tl::mslite
