// What the recurrent layers share: their states, and the walk over time.
#pragma once

#include "formats/lowering.h"

namespace tl::tflite {

// A tensor that the file marks as a variable. Before the first run it holds what stands for 0.
Var read_state_tensor(Lowering& lowering, ValueId value, const Shape& shape);
// The node's input `index`, which should be such a tensor.
Var read_state_input(NodeLowering& n, std::size_t index, const Shape& shape);
void write_state_input(NodeLowering& n, std::size_t index, Var x);

// Real rows times the node's input `weights`, of shape [O, I].
Var dense(NodeLowering& n, Var x, std::size_t weights);

// The node's input as [time, batch, features], and the way back. One step, of rank 2, has a time of 1.
Var time_major_input(NodeLowering& n, std::size_t index);
Var in_input_order(NodeLowering& n, Var outputs);

// Takes what each of `inputs` has at one time, and the states. Gives the next states, of which the first is the output.
using Step = std::function<Vars(const Vars& inputs, const Vars& states)>;
// Gives the last states, and then the outputs of all steps.
Vars over_time(Builder& b, const Vars& inputs, const Vars& states, bool backwards, const Step& step);

// The inputs of one direction of a layer that has two.
struct Direction {
  Var x;
  Var auxiliary;  // None unless the layer has weights for it.
  bool backwards = false;
};
// `run` gives a direction's outputs, time first.
void run_both_directions(NodeLowering& n, std::size_t auxiliary_input, std::size_t auxiliary_weights,
                         const std::function<Var(const Direction&)>& run);

}  // namespace tl::tflite
