// Branches and loops. A subgraph reads the values around it by name, so only its own inputs are passed.

#include "formats/onnx/graph_reader.h"
#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::Integers;

// The node's own inputs from `first` on.
Vars inputs_from(NodeLowering& n, std::size_t first) {
  Vars inputs;
  const auto ports = n.model[n.node.inputs];
  for (std::size_t i = first; i < ports.size() && n.model[ports[i].name] != captured_port; ++i)
    inputs.push_back(n.input(i));
  return inputs;
}

// How many results of each step are joined, after the `carried` that the next step takes.
std::size_t scan_count(const NodeLowering& n, GraphId body, std::size_t carried) {
  const std::size_t results = n.model[body].outputs.count;
  if (results < carried) fail_invalid("its body has ", counted(results, "output"), ", but needs at least ", carried);
  return results - carried;
}

void branch(NodeLowering& n) {
  const std::array arms{n.graph("else_branch"), n.graph("then_branch")};
  n.set_outputs(
      n.b.branch(n.input(0), arms.size(), [&](std::size_t arm) { return n.lowering.lower_graph(arms[arm], {}); }));
}

// The step and the condition are carried first. Without a condition as an input, that of the body plays no part.
void loop(NodeLowering& n) {
  Builder& b = n.b;
  const GraphId body = n.graph("body");
  const Var limit = n.optional_input(0) ? scalar_of(b, n.input(0)) : Var{};
  const Var condition = n.optional_input(1);
  Vars initial{b.index(0), condition ? scalar_of(b, condition) : b.scalar(DType::boolean, 1)};
  initial.append_range(inputs_from(n, 2));
  const auto goes_on = [&](const Vars& carried) {
    const Var wanted = condition ? carried[1] : initial[1];
    return Vars{limit ? b.logical_and(wanted, b.less(carried[0], limit)) : wanted};
  };
  const auto step = [&](Vars carried) {
    const Var next = b.add(carried[0], 1);
    // Some writers state these two as vectors of one element.
    const auto parameters = n.model[n.model[body].inputs];
    for (std::size_t i = 0; i < 2 && i < parameters.size(); ++i) {
      if (stated_type(n.lowering.document(), parameters[i]).shape == Shape{1}) carried[i] = b.reshape(carried[i], {1});
    }
    Vars results = n.lowering.lower_graph(body, carried);
    results[0] = scalar_of(b, results[0]);
    results.insert(results.begin(), next);
    for (std::size_t i = carried.size(); i < results.size(); ++i) results[i] = unsqueeze(b, results[i], {0});
    return results;
  };
  const Vars results =
      b.while_loop(initial, goes_on, step, std::vector<prim::Scan>(scan_count(n, body, initial.size() - 1)));
  n.set_outputs(Vars(results.begin() + 2, results.end()));
}

Integers list_or_zeros(NodeLowering& n, std::string_view name, std::size_t count) {
  return n.has(name) ? n.integers(name, count) : Integers(count);
}

Vars scanned(NodeLowering& n, const Vars& inputs, std::string_view directions) {
  Builder& b = n.b;
  const GraphId body = n.graph("body");
  const std::int64_t count = n.integer("num_scan_inputs");
  if (count < 1 || count > std::ssize(inputs))
    fail_invalid("it scans ", count, " of its ", counted(inputs.size(), "input"));
  const Vars states(inputs.begin(), inputs.end() - static_cast<std::ptrdiff_t>(count));
  const std::span<const Var> sequences = std::span(inputs).subspan(states.size());
  const Integers axes = list_or_zeros(n, "scan_input_axes", sequences.size());
  const Integers are_reversed = list_or_zeros(n, directions, sequences.size());
  std::vector<prim::Scan> scans(scan_count(n, body, states.size()));
  const Integers output_axes = list_or_zeros(n, "scan_output_axes", scans.size());
  const Integers output_directions = list_or_zeros(n, "scan_output_directions", scans.size());
  for (std::size_t i = 0; i < scans.size(); ++i) scans[i] = {output_axes[i], output_directions[i] != 0};

  const Var steps = size_of(b, sequences[0], axes[0]);
  const auto write_step = [&](Var step, Vars operands) {
    for (std::size_t i = 0; i < sequences.size(); ++i) {
      operands.push_back(b.gather(sequences[i], are_reversed[i] != 0 ? b.subtract(-1, step) : step, axes[i]));
    }
    Vars results = n.lowering.lower_graph(body, operands);
    for (std::size_t i = 0; i < scans.size(); ++i) {
      results[states.size() + i] = unsqueeze(b, results[states.size() + i], {output_axes[i]});
    }
    return results;
  };
  return b.repeat(steps, states, write_step, scans);
}

// In opset 8 every operand has a batch axis first.
void scan(NodeLowering& n) {
  Builder& b = n.b;
  if (opset_of(n) >= 9) return n.set_outputs(scanned(n, inputs_from(n, 0), "scan_input_directions"));
  if (n.optional_input(0)) fail_unsupported("Scan with sequence_lens is not supported");
  const Vars batches = inputs_from(n, 1);
  const auto write_entry = [&](Var entry, const Vars& /*carried*/) {
    Vars inputs;
    for (const Var batch : batches) inputs.push_back(b.gather(batch, entry, 0));
    Vars results = scanned(n, inputs, "directions");
    for (Var& result : results) result = unsqueeze(b, result, {0});
    return results;
  };
  n.set_outputs(
      b.repeat(size_of(b, n.input(1), 0), {}, write_entry, std::vector<prim::Scan>(scan_count(n, n.graph("body"), 0))));
}

constexpr auto control_operators = std::to_array<Rule>({{"If", branch}, {"Loop", loop}, {"Scan", scan}});

}  // namespace

Rules control_rules() { return control_operators; }

}  // namespace tl::onnx
