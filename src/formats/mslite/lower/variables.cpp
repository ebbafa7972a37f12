// The primitives that change a tensor in place.
#include "formats/mslite/lower/variables.h"

#include <array>

#include "formats/format.h"
#include "formats/mslite/lower/operation.h"
#include "formats/mslite/lower/quantization.h"
#include "formats/mslite/release.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

Vars assign(Operation& op, Var x) {
  Builder& b = op.b;
  const Value& variable = op.n.model[op.n.input_value(0)];
  if (!variable.is_constant || is_quantized(variable)) {
    fail_unsupported(op.n.type(), " to a tensor that is computed or quantised");
  }
  const Var stored = op.n.input(0);
  const Var updated = b.convert(b.reshape(x, b.shape_of(stored)), b.dtype(stored));
  b.write_state(op.n.model[variable.id], updated);
  return {updated};
}

// The handle stands for all entries, stacked. They start as zeros.
Vars lower_array(Operation& op) {
  op.n.ignore({"dynamic_size", "identical_element_shapes"});
  const DType stated = dtype_of(op.n.integer("data_type"));
  const Var shape = op.b.join_lists({op.list_input(0), op.n.integers("element_shape")});
  op.note_array(op.b.full(stated == DType::unknown ? DType::float32 : stated, shape, 0));
  return Vars(op.n.output_count(), op.b.full(DType::float32, op.n.integers("element_shape"), 0));
}

Vars lower_array_read(Operation& op) {
  return {op.b.gather(op.array(), op.b.reshape(op.input(1), prim::Integers{}), 0)};
}

// The result only orders later reads.
Vars lower_array_write(Operation& op) {
  Builder& b = op.b;
  Var& entries = op.array();
  const Var entry = unsqueeze(b, op.input_as(2, b.dtype(entries)), {0});
  entries = b.emit(prim::ScatterNd{}, {entries, b.reshape(op.input(1), {1, 1}), entry});
  return {op.input_count() > 3 ? op.input(3) : b.scalar(DType::float32, 0)};
}

constexpr auto variables_operators = std::to_array<Rule>({
    {"Assign", [](Operation& op) { return assign(op, op.input(1)); }},
    {"AssignAdd",
     [](Operation& op) { return assign(op, op.b.add(op.input(0), op.input_as(1, op.b.dtype(op.input(0))))); }},
    {"TensorArray", lower_array},
    {"TensorArrayRead", lower_array_read},
    {"TensorArrayWrite", lower_array_write},
});

}  // namespace

Rules variable_rules() { return variables_operators; }

Var read_variable(Lowering& lowering, ValueId value) {
  const Document& document = lowering.document();
  const TensorType type = stated_type(document, value);
  Builder& b = lowering.builder();
  const Var stored =
      b.lazy_constant(type, [&document, value] { return document.format->read_constant(document, value); });
  return b.read_state(document.model[document.model[value].id], type, stored);
}

}  // namespace tl::mslite
