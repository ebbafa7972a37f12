#include "program/composite/recurrent.h"

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

enum class Direction : std::uint8_t { forward, reverse, both };

CellKind kind_of(const NodeLowering& n) {
  const std::string type = lower_case(n.type());
  return type.starts_with("lstm") ? CellKind::lstm : type.starts_with("gru") ? CellKind::gru : CellKind::rnn;
}

// The states come after the input, the hidden one first.
std::size_t state_count(const NodeLowering& n) { return kind_of(n) == CellKind::lstm ? 2 : 1; }

std::vector<prim::Unary> activations_of(NodeLowering& n) {
  // None of the three functions has a parameter.
  n.ignore({"activations_alpha", "activations_beta", "activation_alpha", "activation_beta"});
  std::vector<prim::Unary> activations;
  for (const std::string& name : n.texts("activations")) {
    const std::string function = lower_case(name);
    if (function != "sigmoid" && function != "tanh" && function != "relu") n.refuse_value("activations", name);
    using enum prim::UnaryOp;
    activations.push_back({.op = function == "sigmoid" ? sigmoid : function == "tanh" ? tanh : relu});
  }
  return activations;
}

Cell cell_of(NodeLowering& n, Var weights, Var recurrent_weights, Var bias) {
  Builder& b = n.b;
  const std::int64_t hidden = n.integer("hidden_size");
  if (b.dim(recurrent_weights, 1) != hidden) {
    fail_invalid("hidden_size is ", hidden, ", but the recurrent weights are ", shape_text(b.dims(recurrent_weights)));
  }
  Cell cell{kind_of(n), weights, recurrent_weights, bias};
  cell.activations = activations_of(n);
  cell.clip = n.real("clip", 0);
  if (cell.kind == CellKind::lstm) {
    if (n.boolean("input_forget", false)) n.refuse_value("input_forget", "true");
    // OpenVINO computes with the forget gate first whatever this says, and writes "ifco" when it saves an old file.
    n.ignore({"weights_format"});
    for (Var* gates : {&cell.weights, &cell.recurrent_weights, &cell.bias}) {
      if (*gates) *gates = reorder_gates(b, *gates, {1, 0, 2, 3});
    }
  }
  cell.resets_after_product = cell.kind == CellKind::gru && n.boolean("linear_before_reset", false);
  if (cell.resets_after_product && bias) {
    const Vars parts = split_sizes(b, bias, 0, {checked_multiply(hidden, 3), hidden});
    cell.bias = parts[0];
    cell.candidate_bias = parts[1];
  }
  return cell;
}

// Before the opsets, each row of the one blob held the input's weights and then the state's.
Cell legacy_cell_of(NodeLowering& n) {
  const Vars parts = split_sizes(n.b, n.input("weights"), 1, {-1, n.integer("hidden_size")});
  return cell_of(n, parts[0], parts[1], n.optional_input("biases"));
}

// The first LSTM always has the operand, nearly always as zeros.
void require_no_peepholes(NodeLowering& n, std::size_t input) {
  if (const Var peepholes = n.optional_input(input)) {
    n.b.require(n.b.equal(peepholes, 0), "an LSTM with peepholes is not supported", ErrorKind::unsupported);
  }
}

Direction direction_of(NodeLowering& n) {
  return n.choice<Direction>("direction",
                             {{"forward", Direction::forward},
                              {"reverse", Direction::reverse},
                              {"backward", Direction::reverse},
                              {"bidirectional", Direction::both}},
                             "forward");
}

void lower_cell(NodeLowering& n) {
  const std::size_t first = 1 + state_count(n);
  const Cell cell = opset_of(n) == 0 ? legacy_cell_of(n)
                                     : cell_of(n, n.input(first), n.input(first + 1), n.optional_input(first + 2));
  require_no_peepholes(n, first + 3);
  const CellState state{n.input(1), cell.kind == CellKind::lstm ? n.input(2) : Var{}};
  const CellState next = recurrent_step(n.b, cell, n.input(0), state);
  n.set_outputs({next.hidden, next.cell});
}

void lower_legacy_sequence(NodeLowering& n) {
  Builder& b = n.b;
  const Direction direction = direction_of(n);
  if (direction == Direction::both) n.refuse_value("direction", n.text("direction"));
  const std::int64_t time_axis = n.integer("axis", 1);
  const Var x = b.move_axis(n.input(0), time_axis, 0);
  const Cell cell = legacy_cell_of(n);
  const std::size_t given = n.input_count() - (cell.bias ? 3 : 2);
  if (given > state_count(n)) fail_unsupported("the lengths of an old sequence layer are not supported");
  const auto state = [&](std::size_t index) {
    if (index < given) return n.input(1 + index);
    return b.full(b.dtype(x), b.join_lists({b.sizes_of(x, {1}), {n.integer("hidden_size")}}), 0);
  };
  const auto [outputs, last] =
      recurrent_sequence(b, cell, x, {state(0), state(1)}, {}, direction == Direction::reverse);
  n.set_outputs({b.move_axis(outputs, 0, time_axis), last.hidden, last.cell});
}

// x is [batch, time, input]; states are [batch, direction, hidden]; weights begin with the direction.
void lower_sequence(NodeLowering& n) {
  if (opset_of(n) == 0) return lower_legacy_sequence(n);
  Builder& b = n.b;
  const Direction direction = direction_of(n);
  const std::int64_t count = direction == Direction::both ? 2 : 1;
  const std::size_t lengths = 1 + state_count(n);
  require_no_peepholes(n, lengths + 4);
  const Var x = b.transpose(n.input(0), {1, 0, 2});
  Vars outputs, hiddens, cells;
  for (std::int64_t i = 0; i < count; ++i) {
    const auto part = [&](std::size_t input, std::int64_t axis) {
      return squeeze(b, split_evenly(b, n.input(input), axis, count)[static_cast<std::size_t>(i)], {axis});
    };
    const Cell cell = cell_of(n, part(lengths + 1, 0), part(lengths + 2, 0), part(lengths + 3, 0));
    const CellState state{part(1, 1), cell.kind == CellKind::lstm ? part(2, 1) : Var{}};
    const SequenceResult result =
        recurrent_sequence(b, cell, x, state, n.input(lengths), i == 1 || direction == Direction::reverse);
    outputs.push_back(b.transpose(result.outputs, {1, 0, 2}));
    hiddens.push_back(result.state.hidden);
    if (result.state.cell) cells.push_back(result.state.cell);
  }
  n.set_outputs({stack(b, outputs, 1), stack(b, hiddens, 1), cells.empty() ? Var{} : stack(b, cells, 1)});
}

constexpr auto recurrent_operators = std::to_array<Rule>({
    {"GRUCell", lower_cell},
    {"GRUSequence", lower_sequence},
    {"LSTMCell", lower_cell},
    {"LSTMSequence", lower_sequence},
    {"RNNCell", lower_cell},
    {"RNNSequence", lower_sequence},
});

}  // namespace

Rules recurrent_rules() { return recurrent_operators; }

}  // namespace tl::openvino
