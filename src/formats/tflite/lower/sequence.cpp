#include "formats/tflite/lower/sequence.h"

#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/products.h"
#include "program/composite/arrange.h"

namespace tl::tflite {
namespace {

// Ids repeat from one subgraph to the next.
std::string state_name(const Model& model, ValueId value) {
  return concat(model[model[value].id], " (tensor ", value.index, ")");
}

}  // namespace

Var read_state_tensor(Lowering& lowering, ValueId id, const Shape& shape) {
  Builder& b = lowering.builder();
  const Model& model = lowering.document().model;
  const Value& value = model[id];
  const auto zero_points = model[value.quantization.zero_points];
  const std::int64_t zero = value.dtype == DType::int8 && !zero_points.empty() ? zero_points[0] : 0;
  return b.read_state(state_name(model, id), {value.dtype, shape},
                      b.full(value.dtype, shape, static_cast<double>(zero)));
}

Var read_state_input(NodeLowering& n, std::size_t index, const Shape& shape) {
  const ValueId value = n.input_value(index);
  return n.model[value].is_state ? read_state_tensor(n.lowering, value, shape) : n.b.reshape(n.input(index), shape);
}

void write_state_input(NodeLowering& n, std::size_t index, Var x) {
  const ValueId value = n.input_value(index);
  if (n.model[value].is_state) n.b.write_state(state_name(n.model, value), x);
}

Var dense(NodeLowering& n, Var x, std::size_t weights) {
  return real_product(n, x, weights, {}, {.has_zero_point = n.boolean("asymmetric_quantize_inputs")},
                      [&](const Factors& factors) { return dense_product(n.b, factors); });
}

Var time_major_input(NodeLowering& n, std::size_t index) {
  const Var x = n.input(index);
  if (!n.has("time_major")) return unsqueeze(n.b, x, {0});
  return n.boolean("time_major") ? x : n.b.transpose(x, {1, 0, 2});
}

Var in_input_order(NodeLowering& n, Var outputs) {
  if (!n.has("time_major")) return squeeze(n.b, outputs, {0});
  return n.boolean("time_major") ? outputs : n.b.transpose(outputs, {1, 0, 2});
}

Vars over_time(Builder& b, const Vars& inputs, const Vars& states, bool backwards, const Step& step) {
  const Var count = as_scalar(b, b.sizes_of(inputs.back(), {0}));
  const auto body = [&](Var index, const Vars& carried) {
    const Var time = backwards ? b.subtract(b.subtract(count, 1), index) : index;
    Vars now;
    for (const Var input : inputs) now.push_back(input ? b.gather(input, time, 0) : Var{});
    Vars next = step(now, carried);
    next.push_back(unsqueeze(b, next.front(), {0}));
    return next;
  };
  return b.repeat(count, states, body, {{.axis = 0, .reverse = backwards}});
}

// Without weights of its own, the auxiliary input is what the backward direction reads.
void run_both_directions(NodeLowering& n, std::size_t auxiliary_input, std::size_t auxiliary_weights,
                         const std::function<Var(const Direction&)>& run) {
  const Var x = time_major_input(n, 0);
  const Var second = present_input(n, auxiliary_input) ? time_major_input(n, auxiliary_input) : Var{};
  const Var auxiliary = present_input(n, auxiliary_weights) ? second : Var{};
  const Var forward = in_input_order(n, run({x, auxiliary, false}));
  const Var backward = in_input_order(n, run({second && !auxiliary ? second : x, auxiliary, true}));
  n.set_outputs(n.boolean("merge_outputs") ? Vars{n.b.concat({forward, backward}, -1)} : Vars{forward, backward});
}

}  // namespace tl::tflite
