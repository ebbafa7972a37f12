// Plain recurrent layers, and SVDF.
#include <array>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/products.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/sequence.h"
#include "program/composite/arrange.h"

namespace tl::tflite {
namespace {

// Its weights, recurrent weights, bias and state are the inputs from `first` on.
Var run_rnn(NodeLowering& n, const Direction& direction, std::size_t first, std::size_t auxiliary_weights = 0) {
  Builder& b = n.b;
  plain_input(n, 0);
  Var sums = b.add(dense(n, direction.x, first), n.input(first + 2));
  if (direction.auxiliary) sums = b.add(sums, dense(n, direction.auxiliary, auxiliary_weights));
  const Var state = read_state_input(n, first + 3, {b.dim(sums, 1), b.dim(sums, 2)});
  const Vars results = over_time(b, {sums}, {state}, direction.backwards, [&](const Vars& now, const Vars& states) {
    return Vars{activate(n, b.add(now[0], dense(n, states[0], first + 1)))};
  });
  write_state_input(n, first + 3, results[0]);
  return results[1];
}

void rnn(NodeLowering& n) { n.set_output(in_input_order(n, run_rnn(n, {time_major_input(n, 0)}, 1))); }

void bidirectional_rnn(NodeLowering& n) {
  run_both_directions(n, 9, 10, [&](const Direction& direction) {
    return direction.backwards ? run_rnn(n, direction, 5, 11) : run_rnn(n, direction, 1, 10);
  });
}

// The state has each filter's last results, oldest first. Gives their sums, weighed by time, for each unit.
Var remember(NodeLowering& n, Var features, Var time_weights) {
  constexpr std::size_t state_input = 4;
  Builder& b = n.b;
  const std::int64_t batch = b.dim(features, 0);
  const std::int64_t filters = b.dim(time_weights, 0);
  const std::int64_t length = b.dim(time_weights, 1);
  const Shape stored{batch, checked_multiply(filters, length)};
  const Var before = b.reshape(read_state_input(n, state_input, stored), {batch, filters, length});
  const Var memory = b.concat({b.slice(before, 2, 1, slice_end), unsqueeze(b, features, {2})}, 2);
  write_state_input(n, state_input, b.reshape(memory, stored));
  const Var weighed = b.multiply(b.convert(memory, b.dtype(time_weights)), time_weights);
  const Var sums =
      b.reduce(prim::ReduceOp::sum, b.reshape(weighed, {batch, -1, n.integer("rank"), length}), {2, 3}, false);
  return present_input(n, 3) ? b.add(sums, n.input(3)) : sums;
}

void svdf(NodeLowering& n) {
  Builder& b = n.b;
  if (!is_quantized(n, 0)) return n.set_output(activate(n, remember(n, dense(n, n.input(0), 1), real_input(n, 2))));
  // The integer kernel demands RELU, and then leaves it to the output's range.
  n.choice<bool>("fused_activation_function", {{"RELU", true}});
  n.ignore({"asymmetric_quantize_inputs"});
  const Affine state = input_affine(n, 4);
  const Var sums =
      integer_product(n, n.input(0), 0, 1, {}, [&](const Factors& factors) { return dense_product(b, factors); });
  const Var features =
      stored_form(b, rescale(b, sums, input_affine(n, 0).scale * input_affine(n, 1).scale / state.scale), state);
  const Affine result = output_affine(n);
  const Var total = remember(n, features, as_int32(b, n.input(2)));
  n.set_output(stored_form(b, rescale(b, total, state.scale * input_affine(n, 2).scale / result.scale), result));
}

constexpr auto recurrent_operators = std::to_array<Rule>({
    {"BIDIRECTIONAL_SEQUENCE_RNN", bidirectional_rnn},
    {"RNN", rnn},
    {"SVDF", svdf},
    {"UNIDIRECTIONAL_SEQUENCE_RNN", rnn},
});

}  // namespace

Rules recurrent_rules() { return recurrent_operators; }

}  // namespace tl::tflite
