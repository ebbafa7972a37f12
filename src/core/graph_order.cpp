#include "core/graph_order.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

namespace tl {
namespace {

// A value and the position of a node in its graph. Sorted lists of these cost no more than the graph, where an array
// over all values would cost the whole model for each of its graphs.
using Use = std::pair<ValueId, std::uint32_t>;

std::vector<Use> uses_by(const Model& model, std::span<const NodeId> nodes, Range<Port> Node::* ports) {
  std::vector<Use> uses;
  for (std::uint32_t position = 0; position < nodes.size(); ++position) {
    for (const Port& port : model[model[nodes[position]].*ports]) {
      if (port.value) uses.emplace_back(port.value, position);
    }
  }
  std::ranges::sort(uses);
  return uses;
}

// Positions of two nodes, of which the first must come first.
using Precedence = std::pair<std::uint32_t, std::uint32_t>;

std::vector<Precedence> precedences_of(const Model& model, std::span<const NodeId> nodes) {
  const std::vector<Use> consumers = uses_by(model, nodes, &Node::inputs);
  const std::vector<Use> producers = uses_by(model, nodes, &Node::outputs);
  std::vector<Precedence> precedences;
  for (const auto& [value, consumer] : consumers) {
    const auto producer = std::ranges::lower_bound(producers, value, {}, &Use::first);
    if (producer != producers.end() && producer->first == value && !model[value].is_state) {
      precedences.emplace_back(producer->second, consumer);
    }
  }
  // State may be read before it is written, so there the file's order is the meaning.
  std::vector<Use> state_uses;
  std::ranges::merge(consumers, producers, std::back_inserter(state_uses));
  std::erase_if(state_uses, [&](const Use& use) { return !model[use.first].is_state; });
  for (std::size_t i = 1; i < state_uses.size(); ++i) {
    const Use& before = state_uses[i - 1];
    const Use& after = state_uses[i];
    if (before.first == after.first && before != after) precedences.emplace_back(before.second, after.second);
  }
  std::ranges::sort(precedences);
  return precedences;
}

// As most writers leave a graph: each node makes later values than those before it, and uses only earlier ones.
bool is_plainly_in_order(const Model& model, std::span<const NodeId> nodes) {
  std::uint32_t next_value = 0;
  for (const NodeId node : nodes) {
    for (const Port& port : model[model[node].inputs]) {
      if (port.value && (port.value.index >= next_value || model[port.value].is_state)) return false;
    }
    for (const Port& port : model[model[node].outputs]) {
      if (!port.value) continue;
      if (port.value.index < next_value) return false;
      next_value = port.value.index + 1;
    }
  }
  return true;
}

}  // namespace

GraphOrder order_of(const Model& model, GraphId graph) {
  const auto nodes = model[model[graph].nodes];
  if (is_plainly_in_order(model, nodes)) return {.sorted = {nodes.begin(), nodes.end()}};
  const std::vector<Precedence> precedences = precedences_of(model, nodes);
  std::vector<std::uint32_t> waiting(nodes.size());
  for (const auto& [before, after] : precedences) ++waiting[after];
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
  for (std::uint32_t position = 0; position < nodes.size(); ++position) {
    if (waiting[position] == 0) ready.push(position);
  }

  GraphOrder order;
  while (!ready.empty()) {
    const std::uint32_t position = ready.top();
    ready.pop();
    order.sorted.push_back(nodes[position]);
    for (const auto& [before, after] : std::ranges::equal_range(precedences, position, {}, &Precedence::first)) {
      if (--waiting[after] == 0) ready.push(after);
    }
  }
  for (std::uint32_t position = 0; position < nodes.size(); ++position) {
    if (waiting[position] > 0) order.cyclic.push_back(nodes[position]);
  }
  return order;
}

std::vector<ValueId> values_of(const Model& model, const Graph& graph) {
  std::vector<ValueId> values;
  const auto visit = [&](ValueId value) {
    if (value) values.push_back(value);
  };
  for (const ValueId value : model[graph.inputs]) visit(value);
  for (const ValueId value : model[graph.outputs]) visit(value);
  for (const NodeId node : model[graph.nodes]) {
    for (const Port& port : model[model[node].inputs]) visit(port.value);
    for (const Port& port : model[model[node].outputs]) visit(port.value);
  }
  if (values.empty()) return values;
  // A graph's values lie together, so this costs the graph and not the whole model.
  const auto [first, last] = std::ranges::minmax(values);
  std::vector<bool> is_seen(last.index - first.index + 1);
  std::erase_if(values, [&](ValueId value) {
    const bool is_repeated = is_seen[value.index - first.index];
    is_seen[value.index - first.index] = true;
    return is_repeated;
  });
  return values;
}

}  // namespace tl
