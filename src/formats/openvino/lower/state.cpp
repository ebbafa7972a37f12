// Variables that persist from one run to the next.
#include <algorithm>
#include <array>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "formats/openvino/lower/state.h"

namespace tl::openvino {
namespace {

void require_in_entry_graph(const NodeLowering& n) {
  // The entry graph's nodes are added first.
  if (n.id.index >= n.model.graphs().front().nodes.count) fail_unsupported("state inside a body is not supported");
}

Var read_variable(NodeLowering& n, std::string_view name, Var initial) {
  require_in_entry_graph(n);
  Builder& b = n.b;
  TensorType type = n.stated_output_type();
  type.dtype = initial ? b.dtype(initial) : working_type(n.lowering, type.dtype);
  if (!initial) {
    if (!type.shape) throw NotKnown("the variable has no initial value and no rank");
    Shape sizes = *type.shape;
    std::ranges::replace(sizes, unknown_dim, 0);
    initial = b.full(type.dtype, sizes, 0);
  } else if (type.shape && type.shape->size() == b.dims(initial).size()) {
    // A port's sizes are only advice; where the initial value disagrees, they are left open.
    std::ranges::transform(
        *type.shape, b.dims(initial), type.shape->begin(),
        [](std::int64_t stated, std::int64_t actual) { return stated == actual ? stated : unknown_dim; });
  }
  return b.read_state(name, type, initial);
}

void read_value(NodeLowering& n) {
  // The output port repeats both.
  n.ignore({"variable_type", "variable_shape"});
  n.set_output(read_variable(n, n.text("variable_id"), n.optional_input(0)));
}

void assign(NodeLowering& n) {
  require_in_entry_graph(n);
  n.ignore({"variable_id"});
  n.set_output(n.input(0));
}

void memory(NodeLowering& n) {
  require_in_entry_graph(n);
  n.ignore({"id", "size"});
  n.set_output(n.integer("index") == 0 ? n.input(0) : read_variable(n, n.text("id"), {}));
}

void write_variable(NodeLowering& n) {
  const bool is_memory = n.has("index");
  n.ignore({"index", "size"});
  n.b.write_state(n.text(is_memory ? "id" : "variable_id"), n.input(0));
  n.set_output(n.input(0));
}

constexpr auto state_operators = std::to_array<Rule>({{"ReadValue", read_value}, {"Assign", assign}});
constexpr auto old_rules = std::to_array<Rule>({{"Memory", memory}});

}  // namespace

Rules state_rules() { return state_operators; }

Rules memory_rules() { return old_rules; }

void write_states(Lowering& lowering) {
  const Model& model = lowering.document().model;
  for (const NodeId id : model[model.graphs().front().nodes]) {
    const std::string_view type = model[model[id].type];
    const bool writes =
        equal_ignoring_case(type, "Assign") || (equal_ignoring_case(type, "Memory") && !model[id].inputs.empty());
    if (writes) lowering.lower_node(id, write_variable);
  }
}

}  // namespace tl::openvino
