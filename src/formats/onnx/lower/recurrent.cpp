// RNN, GRU and LSTM. The weights and the states have an axis for the direction.

#include "program/composite/recurrent.h"
#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::UnaryOp;

// Those that take an alpha or a beta take the next of the node's lists, or else their operator's default.
std::vector<prim::Unary> activations_of(NodeLowering& n) {
  std::vector<double> alphas = n.reals("activation_alpha");
  std::vector<double> betas = n.reals("activation_beta");
  std::size_t next_alpha = 0;
  std::size_t next_beta = 0;
  const auto alpha = [&](double usual) { return next_alpha < alphas.size() ? alphas[next_alpha++] : usual; };
  const auto beta = [&](double usual) { return next_beta < betas.size() ? betas[next_beta++] : usual; };
  const auto activation = [&](const std::string& name) -> prim::Unary {
    if (name == "relu") return {UnaryOp::relu};
    if (name == "tanh") return {UnaryOp::tanh};
    if (name == "sigmoid") return {UnaryOp::sigmoid};
    if (name == "softsign") return {UnaryOp::softsign};
    if (name == "softplus") return {UnaryOp::softplus};
    if (name == "elu") return {UnaryOp::elu, alpha(1)};
    if (name == "leakyrelu") return {UnaryOp::leaky_relu, alpha(0.01)};
    if (name == "hardsigmoid") return {UnaryOp::hard_sigmoid, alpha(0.2), beta(0.5)};
    n.refuse_value("activations", name);
  };
  std::vector<prim::Unary> activations;
  for (const std::string& name : n.texts("activations")) activations.push_back(activation(lower_case(name)));
  return activations;
}

// The bias is that of the input's weights, and then that of the recurrent ones.
Cell cell_of(NodeLowering& n, CellKind kind, std::int64_t direction) {
  Builder& b = n.b;
  const auto part = [&](std::size_t index) {
    return n.optional_input(index) ? widened(b, b.gather(n.input(index), b.index(direction), 0)) : Var{};
  };
  Cell cell{.kind = kind, .weights = part(1), .recurrent_weights = part(2), .clip = n.real("clip", 0)};
  cell.resets_after_product = kind == CellKind::gru && n.boolean("linear_before_reset");
  if (const Var both = part(3)) {
    Vars biases = split_evenly(b, both, 0, 2);
    if (cell.resets_after_product) {
      const Vars gates = split_evenly(b, biases[1], 0, 3);
      cell.candidate_bias = gates[2];
      biases[1] = b.concat({gates[0], gates[1], b.full(b.dtype(both), b.shape_of(gates[2]), 0)}, 0);
    }
    cell.bias = b.add(biases[0], biases[1]);
  }
  const std::vector<prim::Unary> activations = activations_of(n);
  const std::int64_t count = kind == CellKind::rnn ? 1 : kind == CellKind::gru ? 2 : 3;
  if (!activations.empty()) {
    if (std::ssize(activations) < (direction + 1) * count) fail_invalid("it has too few activations");
    const auto first = activations.begin() + static_cast<std::ptrdiff_t>(direction * count);
    cell.activations.assign(first, first + static_cast<std::ptrdiff_t>(count));
  }
  if (kind != CellKind::lstm) return cell;
  if (n.boolean("input_forget")) n.refuse_value("input_forget", "1");
  // The file's gates are input, output, forget, candidate.
  for (Var* gates : {&cell.weights, &cell.recurrent_weights, &cell.bias}) {
    if (*gates) *gates = reorder_gates(b, *gates, {0, 2, 3, 1});
  }
  if (const Var peepholes = part(7)) cell.peepholes = reorder_gates(b, peepholes, {0, 2, 1});
  return cell;
}

void lower_layer(NodeLowering& n, CellKind kind) {
  Builder& b = n.b;
  n.ignore({"hidden_size"});
  const bool is_batch_first = n.boolean("layout", false);
  const auto swapped = [&](Var x) { return is_batch_first ? b.move_axis(x, 0, 1) : x; };
  const auto are_backwards = n.choice<std::vector<bool>>(
      "direction", {{"forward", {false}}, {"reverse", {true}}, {"bidirectional", {false, true}}});
  const Var x = widened(b, swapped(n.input(0)));
  const Var blank = b.full(b.dtype(x), b.join_lists({b.sizes_of(x, {1}), b.sizes_of(n.input(2), {2})}), 0);
  std::array<Vars, 3> results;
  for (std::int64_t direction = 0; direction < std::ssize(are_backwards); ++direction) {
    const auto initial = [&](std::size_t index) {
      return n.optional_input(index) ? widened(b, b.gather(swapped(n.input(index)), b.index(direction), 0)) : blank;
    };
    const auto [outputs, state] =
        recurrent_sequence(b, cell_of(n, kind, direction), x, {initial(5), initial(6)}, n.optional_input(4),
                           are_backwards[static_cast<std::size_t>(direction)]);
    results[0].push_back(outputs);
    results[1].push_back(state.hidden);
    if (state.cell) results[2].push_back(state.cell);
  }
  const DType dtype = b.dtype(n.input(0));
  const Var outputs = b.convert(stack(b, results[0], 1), dtype);
  n.set_output(is_batch_first ? b.move_axis(outputs, 2, 0) : outputs);
  for (const std::size_t i : {1U, 2U}) {
    if (!results[i].empty()) n.set_output(i, b.convert(swapped(stack(b, results[i], 0)), dtype));
  }
}

constexpr auto recurrent_operators = std::to_array<Rule>({
    {"GRU", [](NodeLowering& n) { lower_layer(n, CellKind::gru); }},
    {"LSTM", [](NodeLowering& n) { lower_layer(n, CellKind::lstm); }},
    {"RNN", [](NodeLowering& n) { lower_layer(n, CellKind::rnn); }},
});

}  // namespace

Rules recurrent_rules() { return recurrent_operators; }

}  // namespace tl::onnx
