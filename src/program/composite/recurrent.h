// LSTM, GRU and plain recurrent layers, for one direction.
#pragma once

#include <vector>

#include "program/builder.h"

namespace tl {

// The gates along the first axis of the weights, in this order. With X = x W' + bias and R = h R':
enum class CellKind : std::uint8_t {
  rnn,   // h = f(X + R)
  gru,   // Update z, reset r, candidate n: z, r = f(X + R); n = g(X + (r h) R'); h = (1 - z) n + z h
  lstm,  // Input i, forget f, candidate n, output o: i, f, o = f(X + R); c = f c + i g(X + R); h = o h(c)
};

struct Cell {
  CellKind kind = CellKind::lstm;
  Var weights;            // [gates * hidden, input]
  Var recurrent_weights;  // [gates * hidden, hidden]
  Var bias;               // [gates * hidden], or none.
  // For a GRU whose reset comes after the product, n = g(X + r (R + candidate_bias)). The bias is [hidden], or none.
  bool resets_after_product = false;
  Var candidate_bias;
  std::vector<prim::Unary> activations;  // f, g, h. Empty for the usual: tanh; sigmoid, tanh; sigmoid, tanh, tanh.
  double clip = 0;                       // If positive, bounds what goes into the gates' activations.
  Var peepholes;   // For an LSTM, [3 * hidden] or none: i and f also see the old c times these, and o the new.
  Var projection;  // For an LSTM, [width, hidden] or none: h, and so R's input, is projected.
  // Zoneout of an LSTM: the shares of the old states that are carried on. The step's own output has none of them.
  double kept_hidden = 0;
  double kept_cell = 0;
};

// Each is [batch, hidden]. Only an LSTM has `cell`.
struct CellState {
  Var hidden;
  Var cell;
};

// Block i of the result's first axis is block order[i] of x's.
Var reorder_gates(Builder& b, Var x, const prim::Integers& order);

// x is [batch, input].
CellState recurrent_step(Builder& b, const Cell& cell, Var x, CellState state);

struct SequenceResult {
  Var outputs;  // [time, batch, hidden], zero past each length.
  CellState state;
};
// x is [time, batch, input]; `lengths` is [batch], or none.
SequenceResult recurrent_sequence(Builder& b, const Cell& cell, Var x, CellState state, Var lengths, bool backwards);

}  // namespace tl
