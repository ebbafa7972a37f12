// Subgraphs, and variables that persist from run to run.
#include <array>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/tensors.h"

namespace tl::tflite {
namespace {

Vars inputs_from(NodeLowering& n, std::size_t first) {
  Vars inputs;
  for (std::size_t index = first; index < n.input_count(); ++index) inputs.push_back(n.input(index));
  return inputs;
}

void set_results(NodeLowering& n, const Vars& results) {
  if (results.size() != n.output_count()) {
    fail_invalid("it has ", counted(n.output_count(), "output"), ", but its subgraph has ", results.size());
  }
  n.set_outputs(results);
}

bool is_resource(const NodeLowering& n, std::size_t input) {
  return n.model[n.model[n.input_value(input)].type_name] == resource_type_name;
}

void choose(NodeLowering& n) {
  const std::array graphs{n.graph("else_subgraph_index"), n.graph("then_subgraph_index")};
  const Vars inputs = inputs_from(n, 1);
  set_results(n, n.b.branch(n.input(0), graphs.size(),
                            [&](std::size_t arm) { return n.lowering.lower_graph(graphs[arm], inputs); }));
}

// Handles go around the loop, not through it, so that its nodes know which variable each stands for.
void loop(NodeLowering& n) {
  const Vars inputs = n.inputs();
  const auto without_handles = [&](const Vars& all) {
    if (all.size() != inputs.size())
      fail_invalid("its body has ", counted(all.size(), "output"), ", not ", inputs.size());
    Vars carried;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!is_resource(n, i)) {
        carried.push_back(all[i]);
      } else if (n.b.integer(all[i]) != n.b.integer(inputs[i])) {
        fail_unsupported("a loop that exchanges its variables is not supported");
      }
    }
    return carried;
  };
  const auto with_handles = [&](const Vars& carried) {
    Vars all = inputs;
    auto next = carried.begin();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!is_resource(n, i)) all[i] = *next++;
    }
    return all;
  };
  const GraphId condition = n.graph("cond_subgraph_index");
  const GraphId body = n.graph("body_subgraph_index");
  set_results(
      n,
      with_handles(n.b.while_loop(
          without_handles(inputs),
          [&](const Vars& carried) { return n.lowering.lower_graph(condition, with_handles(carried)); },
          [&](const Vars& carried) { return without_handles(n.lowering.lower_graph(body, with_handles(carried))); })));
}

// The subgraph has the attributes built in.
void composite(NodeLowering& n) {
  n.ignore({"name", "composite_attributes", "composite_attributes_format", "version"});
  set_results(n, n.lowering.lower_graph(n.graph("decomposition_subgraph_index"), n.inputs()));
}

void call_once(NodeLowering& n) {
  Builder& b = n.b;
  const GraphId graph = n.graph("init_subgraph_index");
  const std::string flag = concat("whether subgraph ", graph.index, " has run");
  const Var has_run = b.read_state(flag, {DType::boolean, Shape{}}, b.scalar(DType::boolean, 0));
  b.branch(has_run, 2, [&](std::size_t arm) {
    if (arm == 0) n.lowering.lower_graph(graph, {});
    return Vars{};
  });
  b.write_state(flag, b.scalar(DType::boolean, 1));
}

// A handle is the number of the node that made it.
void variable_handle(NodeLowering& n) {
  n.ignore({"container", "shared_name"});
  n.set_output(n.b.index(n.id.index));
}

std::string variable_name(NodeLowering& n) {
  const std::int64_t index = n.b.integer(n.input(0));
  const auto nodes = n.model.nodes();
  if (index < 0 || index >= std::ssize(nodes) || n.model[nodes[static_cast<std::size_t>(index)].type] != "VAR_HANDLE") {
    fail_invalid("its first input is no variable");
  }
  NodeLowering handle(n.lowering, {static_cast<std::uint32_t>(index)});
  const std::string container = handle.text("container", "");
  return concat("variable ", handle.text("shared_name", ""), container.empty() ? "" : " of ", container);
}

constexpr auto control_operators = std::to_array<Rule>({
    {"ASSIGN_VARIABLE", [](NodeLowering& n) { n.b.write_state(variable_name(n), n.input(1)); }},
    {"CALL_ONCE", call_once},
    {"IF", choose},
    {"READ_VARIABLE",
     [](NodeLowering& n) { n.set_output(n.b.read_state(variable_name(n), n.stated_output_type(), {})); }},
    {"STABLEHLO_COMPOSITE", composite},
    {"VAR_HANDLE", variable_handle},
    {"WHILE", loop},
});

}  // namespace

Rules control_rules() { return control_operators; }

}  // namespace tl::tflite
