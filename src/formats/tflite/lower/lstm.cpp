#include "formats/tflite/lower/lstm.h"

#include <array>

#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/layers.h"

namespace tl::tflite {
namespace {

class RealLstm final : public LstmArithmetic {
 public:
  RealLstm(NodeLowering& n, const LstmPlaces& places) : n_(n), b_(n.b), places_(places) {}

  Var from_input(Gate gate, const Direction& direction) const override {
    Var sums = dense(n_, direction.x, places_.weights(gate));
    if (!places_.has_normalization(n_)) sums = b_.add(sums, n_.input(places_.bias(gate)));
    return direction.auxiliary ? b_.add(sums, dense(n_, direction.auxiliary, places_.first_auxiliary_weights + gate))
                               : sums;
  }

  Var gate_value(Gate gate, Var from_input, Var output, Var cell) const override {
    const std::size_t weights = places_.recurrent_weights(gate);
    n_.ignore({"diagonal_recurrent_tensors"});
    const bool is_diagonal = b_.rank(n_.input(weights)) == 1;
    Var sums =
        b_.add(from_input, is_diagonal ? b_.multiply(output, real_input(n_, weights)) : dense(n_, output, weights));
    if (places_.has_peephole(n_, gate)) sums = b_.add(sums, b_.multiply(cell, real_input(n_, places_.peephole(gate))));
    if (places_.has_normalization(n_)) {
      sums = b_.multiply(standardize(b_, sums, {-1}, 1e-8), real_input(n_, places_.normalization(gate)));
      sums = b_.add(sums, n_.input(places_.bias(gate)));
    }
    return gate == cell_gate ? activate(n_, sums) : b_.unary(prim::UnaryOp::sigmoid, sums);
  }

  Var next_cell(Var cell, Var input, Var forget, Var candidate) const override {
    const Var kept = b_.multiply(forget, cell);
    return clipped(b_.add(kept, b_.multiply(input ? input : b_.subtract(1, forget), candidate)), "cell_clip");
  }

  Var next_output(Var cell, Var gate) const override {
    n_.ignore({"proj_clip"});
    const Var hidden = b_.multiply(gate, activate(n_, cell));
    if (!present_input(n_, places_.projection())) return hidden;
    const Var projected = dense(n_, hidden, places_.projection());
    const Var bias = present_input(n_, places_.projection_bias());
    return clipped(bias ? b_.add(projected, bias) : projected, "proj_clip");
  }

 private:
  Var clipped(Var x, std::string_view attribute) const {
    const double bound = n_.real(attribute);
    return bound > 0 ? b_.clamp(x, -bound, bound) : x;
  }

  NodeLowering& n_;
  Builder& b_;
  LstmPlaces places_;
};

void lstm(NodeLowering& n) {
  n.choice<bool>("kernel_type", {{"FULL", true}}, "FULL");
  const Direction direction{time_major_input(n, 0)};
  n.set_output(in_input_order(
      n, is_quantized(n, 0) ? run_integer_lstm(n, direction) : run_lstm(n, {}, direction, RealLstm(n, {}))));
}

void bidirectional_lstm(NodeLowering& n) {
  plain_input(n, 0);
  run_both_directions(n, 39, 40 + forget_gate, [&](const Direction& direction) {
    const LstmPlaces places = direction.backwards ? LstmPlaces{18, 37, 44, false} : LstmPlaces{1, 35, 40, false};
    return run_lstm(n, places, direction, RealLstm(n, places));
  });
}

constexpr auto lstm_operators = std::to_array<Rule>({
    {"BIDIRECTIONAL_SEQUENCE_LSTM", bidirectional_lstm},
    {"LSTM", lstm},
    {"UNIDIRECTIONAL_SEQUENCE_LSTM", lstm},
});

}  // namespace

Rules lstm_rules() { return lstm_operators; }

bool LstmPlaces::has_peephole(NodeLowering& n, Gate gate) const {
  return gate != cell_gate && present_input(n, peephole(gate));
}

bool LstmPlaces::has_normalization(NodeLowering& n) const {
  return may_normalize && present_input(n, normalization(forget_gate));
}

Var run_lstm(NodeLowering& n, const LstmPlaces& places, const Direction& direction, const LstmArithmetic& arithmetic) {
  Builder& b = n.b;
  Vars from_input;
  for (const Gate gate : {input_gate, forget_gate, cell_gate, output_gate}) {
    const bool is_coupled = gate == input_gate && !present_input(n, places.weights(gate));
    from_input.push_back(is_coupled ? Var{} : arithmetic.from_input(gate, direction));
  }
  const std::int64_t batch = b.dim(direction.x, 1);
  const Var recurrent_weights = n.input(places.recurrent_weights(output_gate));
  const Vars initial{read_state_input(n, places.output_state, {batch, b.dim(recurrent_weights, -1)}),
                     read_state_input(n, places.cell_state(), {batch, b.dim(recurrent_weights, 0)})};
  const Vars results = over_time(b, from_input, initial, direction.backwards, [&](const Vars& now, const Vars& states) {
    const auto value = [&](Gate gate, Var cell) {
      return now[gate] ? arithmetic.gate_value(gate, now[gate], states[0], cell) : Var{};
    };
    const Vars gates{value(input_gate, states[1]), value(forget_gate, states[1]), value(cell_gate, {})};
    const Var cell = arithmetic.next_cell(states[1], gates[input_gate], gates[forget_gate], gates[cell_gate]);
    return Vars{arithmetic.next_output(cell, value(output_gate, cell)), cell};
  });
  write_state_input(n, places.output_state, results[0]);
  write_state_input(n, places.cell_state(), results[1]);
  return results[2];
}

}  // namespace tl::tflite
