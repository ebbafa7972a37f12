#include "core/graph_order.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_set>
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

}  // namespace

GraphOrder order_of(const Model& model, GraphId graph) {
  const auto nodes = model[model[graph].nodes];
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
  std::unordered_set<std::uint32_t> seen;
  seen.reserve(graph.nodes.count);
  const auto visit = [&](ValueId value) {
    if (value && seen.insert(value.index).second) values.push_back(value);
  };
  for (const ValueId value : model[graph.inputs]) visit(value);
  for (const ValueId value : model[graph.outputs]) visit(value);
  for (const NodeId node : model[graph.nodes]) {
    for (const Port& port : model[model[node].inputs]) visit(port.value);
    for (const Port& port : model[model[node].outputs]) visit(port.value);
  }
  return values;
}

}  // namespace tl
