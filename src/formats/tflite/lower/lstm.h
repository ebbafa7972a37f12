// An LSTM with all that TFLite adds to the usual cell: peepholes, layer normalisation, an input gate that is one minus
// the forget gate, a bound on the cell, and a projection.
#pragma once

#include "formats/tflite/lower/sequence.h"

namespace tl::tflite {

enum Gate : std::uint8_t { input_gate, forget_gate, cell_gate, output_gate };

// Where one direction's operands are among the node's inputs.
struct LstmPlaces {
  std::size_t first_weights = 1;
  std::size_t output_state = 18;
  std::size_t first_auxiliary_weights = 0;
  bool may_normalize = true;

  std::size_t weights(Gate gate) const { return first_weights + gate; }
  std::size_t recurrent_weights(Gate gate) const { return first_weights + 4 + gate; }
  // The cell gate has none.
  std::size_t peephole(Gate gate) const { return first_weights + (gate == output_gate ? 10 : 8 + gate); }
  std::size_t bias(Gate gate) const { return first_weights + 11 + gate; }
  std::size_t projection() const { return first_weights + 15; }
  std::size_t projection_bias() const { return first_weights + 16; }
  std::size_t cell_state() const { return output_state + 1; }
  std::size_t normalization(Gate gate) const { return output_state + 2 + gate; }

  bool has_peephole(NodeLowering& n, Gate gate) const;
  bool has_normalization(NodeLowering& n) const;
};

// The parts of a step that differ between reals and integers.
class LstmArithmetic {
 public:
  // What the input adds to a gate, at all times.
  virtual Var from_input(Gate gate, const Direction& direction) const = 0;
  virtual Var gate_value(Gate gate, Var from_input, Var output, Var cell) const = 0;
  // `input` is none where it is one minus `forget`.
  virtual Var next_cell(Var cell, Var input, Var forget, Var candidate) const = 0;
  virtual Var next_output(Var cell, Var gate) const = 0;

 protected:
  ~LstmArithmetic() = default;
};

// Gives the outputs, time first, and writes the states.
Var run_lstm(NodeLowering& n, const LstmPlaces& places, const Direction& direction, const LstmArithmetic& arithmetic);
Var run_integer_lstm(NodeLowering& n, const Direction& direction);

}  // namespace tl::tflite
