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

}  // namespace

GraphOrder order_of(const Model& model, GraphId graph) {
  const auto nodes = model[model[graph].nodes];
  const std::vector<Use> consumers = uses_by(model, nodes, &Node::inputs);
  const std::vector<Use> producers = uses_by(model, nodes, &Node::outputs);
  const auto first_producer = [&](ValueId value) {
    return std::ranges::lower_bound(producers, value, {}, &Use::first);
  };

  std::vector<std::uint32_t> waiting(nodes.size());
  for (const auto& [value, consumer] : consumers) {
    const auto producer = first_producer(value);
    if (producer != producers.end() && producer->first == value) ++waiting[consumer];
  }
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
  for (std::uint32_t position = 0; position < nodes.size(); ++position) {
    if (waiting[position] == 0) ready.push(position);
  }

  GraphOrder order;
  std::vector<bool> is_released(producers.size());  // A doubly produced value counts once.
  while (!ready.empty()) {
    const NodeId node = nodes[ready.top()];
    ready.pop();
    order.sorted.push_back(node);
    for (const Port& port : model[model[node].outputs]) {
      if (!port.value) continue;
      const auto slot = static_cast<std::size_t>(first_producer(port.value) - producers.begin());
      if (is_released[slot]) continue;
      is_released[slot] = true;
      for (const Use& use : std::ranges::equal_range(consumers, port.value, {}, &Use::first)) {
        if (--waiting[use.second] == 0) ready.push(use.second);
      }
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
