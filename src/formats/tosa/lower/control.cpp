#include <array>

#include "formats/tosa/lower/operands.h"

namespace tl::tosa {
namespace {

// "then_graph" was "then_branch" until 0.100.
GraphId graph_of(NodeLowering& n, std::string_view role) {
  const std::string early_name = concat(role, "_branch");
  return n.graph(n.has(early_name) ? early_name : concat(role, "_graph"));
}

void require_matching(const NodeLowering& n, std::span<const Port> ports, Range<ValueId> ends, std::string_view what) {
  if (ports.size() != ends.count) fail_invalid("the ", what, " are ", ends.count, ", but must be ", ports.size());
  for (std::size_t index = 0; index < ports.size(); ++index) {
    const TensorType outer = n.model.type_of(ports[index].value);
    const TensorType inner = n.model.type_of(n.model[ends][index]);
    if (outer.dtype != inner.dtype || (outer.shape && inner.shape && !are_compatible(*outer.shape, *inner.shape))) {
      fail_invalid("one of the ", what, " is ", type_text(inner), ", but must be ", type_text(outer));
    }
  }
}

Var condition_of(Builder& b, Var x) {
  if (b.dtype(x) != DType::boolean || known_element_count(b.dims(x)).value_or(1) != 1) {
    fail_invalid("the condition is ", type_text(b.type(x)), ", but must be one boolean");
  }
  return x;
}

void lower_cond_if(NodeLowering& n) {
  const Var condition = condition_of(n.b, n.input(0));
  Vars operands = n.inputs();
  operands.erase(operands.begin());
  const std::array branches{graph_of(n, "else"), graph_of(n, "then")};
  for (const GraphId branch : branches) {
    require_matching(n, n.model[n.node.inputs].subspan(1), n.model[branch].inputs, "inputs of a branch");
    require_matching(n, n.model[n.node.outputs], n.model[branch].outputs, "outputs of a branch");
  }
  n.set_outputs(n.b.branch(condition, branches.size(),
                           [&](std::size_t index) { return n.lowering.lower_graph(branches[index], operands); }));
}

void lower_while_loop(NodeLowering& n) {
  const GraphId test = graph_of(n, "cond");
  const GraphId body = graph_of(n, "body");
  require_matching(n, n.model[n.node.inputs], n.model[test].inputs, "inputs of the condition");
  require_matching(n, n.model[n.node.inputs], n.model[body].inputs, "inputs of the body");
  require_matching(n, n.model[n.node.inputs], n.model[body].outputs, "outputs of the body");
  require_matching(n, n.model[n.node.outputs], n.model[body].outputs, "outputs of the body");
  if (n.model[test].outputs.count != 1)
    fail_invalid("the condition has ", counted(n.model[test].outputs.count, "output"));
  n.set_outputs(n.b.while_loop(
      n.inputs(),
      [&](const Vars& carried) { return Vars{condition_of(n.b, n.lowering.lower_graph(test, carried)[0])}; },
      [&](const Vars& carried) { return n.lowering.lower_graph(body, carried); }));
}

void lower_copy(NodeLowering& n) { n.set_output(n.input(0)); }

// The tensor's own record declares the variable, and holds its first value.
void lower_variable(NodeLowering& n) {
  if (n.input_count() > 0 && !n.model[n.input_value(0)].is_state)
    fail_unsupported("VARIABLE with a computed first value");
  if (n.output_count() > 0) n.set_output(n.lowering.variable_of(n.output_value()));
}

constexpr auto control_operators = std::to_array<OperatorRule>({
    {"COND_IF", lower_cond_if},
    {"IDENTITY", lower_copy},
    {"VARIABLE", lower_variable},
    {"VARIABLE_READ", lower_copy},
    {"VARIABLE_WRITE", lower_copy},
    {"WHILE_LOOP", lower_while_loop},
});

}  // namespace

OperatorRules control_rules() { return control_operators; }

}  // namespace tl::tosa
