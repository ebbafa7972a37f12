#include "analysis/compare/flow.h"

#include <algorithm>

#include "core/graph_order.h"

namespace tl::compare {
namespace {

constexpr std::uint32_t unplaced = 0xFFFFFFFF;

bool is_live_by_itself(const Node& node) {
  return node.role != NodeRole::operation || !node.subgraphs.empty() || node.category == Category::state ||
         node.category == Category::random;
}

}  // namespace

Flow::Flow(const Model& source)
    : model(source),
      positions_(model.nodes().size(), unplaced),
      producers_(model.values().size()),
      readers_(model.values().size()),
      is_live_(model.values().size()),
      is_layer_(model.nodes().size()),
      is_output_(model.values().size()) {
  for (std::size_t index = 0; index < is_live_.size(); ++index) {
    const Value& value = model.values()[index];
    is_live_[index] = !value.is_constant || value.is_state;
  }
  for (GraphId graph{0}; graph.index < model.graphs().size(); ++graph.index) {
    const GraphOrder order = order_of(model, graph);
    for (const NodeId node : order.sorted) add(node);
    for (const NodeId node : order.cyclic) add(node);
    for (const ValueId output : model[model[graph].outputs]) {
      if (output) is_output_[output.index] = true;
    }
  }
}

void Flow::add(NodeId id) {
  const Node& node = model[id];
  if (node.role == NodeRole::constant || positions_[id.index] != unplaced) return;
  positions_[id.index] = static_cast<std::uint32_t>(order_.size());
  order_.push_back(id);
  bool is_layer = is_live_by_itself(node);
  for (const Port& port : model[node.inputs]) {
    if (!port.value) continue;
    std::vector<NodeId>& readers = readers_[port.value.index];
    if (readers.empty() || readers.back() != id) readers.push_back(id);
    is_layer = is_layer || is_live(port.value);
  }
  is_layer_[id.index] = is_layer;
  for (const Port& port : model[node.outputs]) {
    // State that was read before it is written keeps no producer, so that every edge points forwards.
    if (!port.value || producers_[port.value.index] || !readers_[port.value.index].empty()) continue;
    producers_[port.value.index] = id;
    is_live_[port.value.index] = is_layer;
  }
}

std::uint32_t Flow::position_of(ValueId value) const {
  const NodeId producer = producer_of(value);
  return producer && model[producer].role != NodeRole::input ? position_of(producer) + 1 : 0;
}

std::vector<ValueId> Flow::live_inputs_of(NodeId node) const {
  std::vector<ValueId> inputs;
  for (const Port& port : node ? model[model[node].inputs] : std::span<const Port>()) {
    if (is_live(port.value)) inputs.push_back(port.value);
  }
  return inputs;
}

ValueId Flow::result_of(NodeId node) const {
  const auto outputs = model[model[node].outputs];
  return outputs.empty() ? ValueId{} : outputs[0].value;
}

std::vector<ValueId> Flow::constants_behind(ValueId operand) const {
  constexpr std::size_t most_visited = 32;
  std::vector<ValueId> constants;
  std::vector<ValueId> visited{operand};
  for (std::size_t next = 0; next < visited.size(); ++next) {
    const ValueId value = visited[next];
    if (!value) continue;
    if (model[value].is_constant) {
      constants.push_back(value);
    } else if (!is_live(value)) {
      for (const Port& port : model[model[producer_of(value)].inputs]) {
        if (visited.size() == most_visited) break;
        visited.push_back(port.value);
      }
    }
  }
  return constants;
}

std::vector<ValueId> Flow::weights_of(NodeId node) const {
  std::vector<ValueId> weights;
  for (const Port& port : model[model[node].inputs]) {
    if (const ValueId largest = largest_of(constants_behind(port.value))) weights.push_back(largest);
  }
  return weights;
}

ValueId Flow::largest_of(std::span<const ValueId> values) const {
  return values.empty() ? ValueId{} : *std::ranges::max_element(values, {}, [&](ValueId v) { return size_of(v); });
}

std::int64_t Flow::size_of(ValueId value) const {
  if (!value || (!model[value].has_rank && !model[value].is_constant)) return -1;
  return known_element_count(model[model[value].shape]).value_or(-1);
}

bool share_operators(const Model& a, const Model& b) { return a[a.header.format] == b[b.header.format]; }

bool is_major(Category category) {
  return category == Category::convolution || category == Category::matrix || category == Category::pooling ||
         category == Category::recurrent || category == Category::attention;
}

}  // namespace tl::compare
