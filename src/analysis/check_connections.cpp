#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "analysis/checks.h"
#include "core/graph_order.h"
#include "core/text.h"

namespace tl {
namespace {

constexpr std::size_t named_cycle_nodes = 8;

using Producers = std::unordered_map<std::uint32_t, NodeId>;

// Formats that share values between graphs let one graph read what another has made.
std::vector<bool> values_with_an_origin(const Model& model) {
  std::vector<bool> has_origin;
  has_origin.reserve(model.values().size());
  for (const Value& value : model.values()) has_origin.push_back(value.is_constant || value.is_state);
  for (const Node& node : model.nodes()) {
    for (const Port& port : model[node.outputs]) {
      if (port.value) has_origin[port.value.index] = true;
    }
  }
  for (const Graph& graph : model.graphs()) {
    for (const ValueId value : model[graph.inputs]) {
      if (value) has_origin[value.index] = true;
    }
  }
  return has_origin;
}

void report_dangling_values(Model& model) {
  const std::vector<bool> has_origin = values_with_an_origin(model);
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    for (const Port& port : model[model.nodes()[index].inputs]) {
      if (!port.value || has_origin[port.value.index]) continue;
      model.report(Severity::error, {index}, concat("nothing produces its input ", model[model[port.value].id]));
    }
  }
  for (const Graph& graph : model.graphs()) {
    for (const ValueId value : model[graph.outputs]) {
      if (!value || has_origin[value.index]) continue;
      model.report(Severity::error, {}, concat("nothing produces the graph output ", model[model[value].id]));
    }
  }
}

Producers report_second_producers(Model& model, const Graph& graph) {
  Producers producers;
  for (const NodeId node : model[graph.nodes]) {
    for (const Port& port : model[model[node].outputs]) {
      if (!port.value) continue;
      const auto [first, is_new] = producers.try_emplace(port.value.index, node);
      if (is_new || model[port.value].is_state) continue;
      model.report(
          Severity::error, node,
          concat("its output ", model[model[port.value].id], " is also produced by ", model[model[first->second].id]));
    }
  }
  return producers;
}

std::string cycle_text(const Model& model, std::span<const NodeId> against_the_flow) {
  std::string text = concat("it is on a cycle of ", counted(against_the_flow.size(), "node"), ": ",
                            model[model[against_the_flow.front()].id]);
  for (std::size_t step = 1; step <= against_the_flow.size(); ++step) {
    if (step == named_cycle_nodes) return text + " → …";
    text += concat(" → ", model[model[against_the_flow[against_the_flow.size() - step]].id]);
  }
  return text;
}

// Every node that cannot be sorted is fed by another such node, so a walk against the flow ends on a cycle, or on an
// earlier walk.
void report_cycles(Model& model, GraphId graph, const Producers& producers) {
  const std::vector<NodeId> stuck = order_of(model, graph).cyclic;
  std::unordered_set<std::uint32_t> is_stuck;
  for (const NodeId node : stuck) is_stuck.insert(node.index);
  const auto stuck_feeder = [&](NodeId node) {
    for (const Port& port : model[model[node].inputs]) {
      const auto found = producers.find(port.value.index);
      if (found == producers.end() || model[port.value].is_state) continue;
      if (is_stuck.contains(found->second.index)) return found->second;
    }
    return NodeId{};
  };

  std::unordered_set<std::uint32_t> visited;
  for (NodeId node : stuck) {
    std::vector<NodeId> walk;
    for (; node && visited.insert(node.index).second; node = stuck_feeder(node)) walk.push_back(node);
    const auto start = std::ranges::find(walk, node);
    if (start != walk.end()) model.report(Severity::error, node, cycle_text(model, {start, walk.end()}));
  }
}

}  // namespace

void check_connections(Model& model) {
  report_dangling_values(model);
  for (std::uint32_t index = 0; index < model.graphs().size(); ++index) {
    report_cycles(model, {index}, report_second_producers(model, model.graphs()[index]));
  }
}

}  // namespace tl
