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
  Var projection;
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
    const Cell cell{.kind = layer.kind,
                    .weights = gates(layer.weights),
                    .recurrent_weights = gates(layer.recurrent_weights),
                    .bias = gates(layer.bias),
                    .projection = part(layer.projection),
                    .kept_hidden = op.n.real("zoneout_hidden", 0),
                    .kept_cell = op.n.real("zoneout_cell", 0)};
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

// MindSpore's own form packs all input weights, all recurrent weights, any projections and any biases into one tensor.
// One that was trained on a GPU has both weights of a direction together, and two biases for each.
Vars lower_packed_lstm(Operation& op) {
  Builder& b = op.b;
  const std::int64_t directions = directions_of(op);
  const std::int64_t hidden = b.dim(op.input(2), -1);
  const std::int64_t rows = checked_multiply(lstm_gates, hidden);
  const std::int64_t width = b.dim(op.input(1), -1);
  const prim::Integers sizes{checked_multiply(rows, b.dim(op.input(0), 2)), checked_multiply(rows, width)};
  const std::int64_t projected = op.n.integer("proj_size", 0) > 0 ? checked_multiply(width, hidden) : 0;
  const Vars parts = split_sizes(
      b, b.reshape(op.input(3), {-1}), 0,
      {checked_multiply(directions, checked_add(sizes[0], sizes[1])), checked_multiply(directions, projected), -1});
  const std::int64_t biases = b.dim(parts[2], 0);
  const bool is_from_gpu = biases == checked_multiply(2 * directions, rows);
  if (biases != 0 && biases != directions * rows && !is_from_gpu) fail_unsupported("an LSTM of several layers");
  const Vars weights = is_from_gpu ? split_sizes(b, b.reshape(parts[0], {directions, -1}), 1, sizes)
                                   : split_sizes(b, parts[0], 0, {directions * sizes[0], -1});
  Var bias;
  if (biases != 0) bias = is_from_gpu ? summed_biases(op, parts[2]) : b.reshape(parts[2], {directions, -1});
  Vars results = run_layer(op, {.weights = b.reshape(weights[0], {directions, rows, -1}),
                                .recurrent_weights = b.reshape(weights[1], {directions, rows, -1}),
                                .bias = bias,
                                .projection = projected == 0 ? Var{} : b.reshape(parts[1], {directions, width, -1}),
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
  // The operands' shapes say the same.
  op.n.ignore({"has_bias", "input_size", "hidden_size", "num_layers", "num_directions", "dropout", "proj_size"});
  if (op.input_count() == 4) return lower_packed_lstm(op);
  return run_layer(op, {.weights = op.input(1),
                        .recurrent_weights = op.input(2),
                        .bias = summed_biases(op, op.input(3)),
                        .projection = op.optional_input(6),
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

constexpr auto recurrent_operators = std::to_array<Rule>({{"GRU", lower_gru}, {"LSTM", lower_lstm}});

}  // namespace

Rules recurrent_rules() { return recurrent_operators; }

}  // namespace tl::mslite
