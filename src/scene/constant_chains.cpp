#include "scene/constant_chains.h"

#include <algorithm>

#include "core/graph_order.h"

namespace tl {
namespace {

bool can_prepare_constant(const Node& node) {
  const bool is_light = node.category == Category::shape || node.category == Category::movement ||
                        node.category == Category::elementwise || node.category == Category::quantization;
  return is_light && node.role == NodeRole::operation && node.outputs.count == 1 && node.subgraphs.empty();
}

bool widens(const Model& model, const Node& node, ValueId stored, ValueId result) {
  const DType from = model[stored].dtype;
  const DType to = model[result].dtype;
  const bool takes_it_alone = node.inputs.count == 1 && model[node.inputs].front().value == stored;
  return takes_it_alone && is_real(from) && is_real(to) && bits_of(from) < bits_of(to);
}

// The first operand, if all operands pass the test.
template <class Test>
ValueId first_if_all(std::span<const Port> ports, Test test) {
  ValueId first;
  for (const Port& port : ports) {
    if (port.value && !test(port.value)) return {};
    if (!first) first = port.value;
  }
  return first;
}

// By value: whether it is, or goes into, an operand of something that depends on the graph's inputs. A graph of
// constants alone, as in a test of one operator, would otherwise vanish.
std::vector<bool> values_in_use(const Model& model, std::span<const NodeId> nodes) {
  std::vector<bool> is_fixed(model.values().size());
  const auto fixed = [&](ValueId value) { return is_fixed[value.index] || model[value].is_constant; };
  const auto makes_constant = [&](const Node& node) {
    return can_prepare_constant(node) && first_if_all(model[node.inputs], fixed);
  };
  for (const NodeId id : nodes) {
    if (model[id].role != NodeRole::constant && !makes_constant(model[id])) continue;
    for (const Port& port : model[model[id].outputs]) {
      if (port.value) is_fixed[port.value.index] = true;
    }
  }
  std::vector<bool> is_used(model.values().size());
  for (auto id = nodes.rbegin(); id != nodes.rend(); ++id) {
    const Node& node = model[*id];
    if (node.role != NodeRole::operation) continue;
    const bool is_preparation = makes_constant(node);
    const ValueId result = is_preparation ? model[node.outputs].front().value : ValueId{};
    const bool is_live = !is_preparation || (result && is_used[result.index]);
    for (const Port& port : model[node.inputs]) {
      if (port.value && (is_live || model[port.value].is_constant)) is_used[port.value.index] = true;
    }
  }
  return is_used;
}

}  // namespace

ConstantChains::ConstantChains(const Model& model, GraphId graph)
    : is_absorbed_(model.nodes().size()), stored_(model.values().size()), is_widened_(stored_.size()) {
  GraphOrder order = order_of(model, graph);
  order.sorted.insert(order.sorted.end(), order.cyclic.begin(), order.cyclic.end());
  const std::vector<bool> is_used = values_in_use(model, order.sorted);
  std::vector<bool> is_result(stored_.size());
  for (const ValueId value : model[model[graph].outputs]) {
    if (value) is_result[value.index] = true;
  }
  for (std::uint32_t value = 0; value < stored_.size(); ++value) {
    if (model.values()[value].is_constant && !is_result[value]) stored_[value] = {value};
  }
  for (const NodeId id : order.sorted) {
    const Node& node = model[id];
    const ValueId result = node.outputs.count == 1 ? model[node.outputs].front().value : ValueId{};
    ValueId stored;
    if (node.role == NodeRole::constant) {
      stored = result;
    } else if (can_prepare_constant(node)) {
      const ValueId first = first_if_all(model[node.inputs], [&](ValueId value) { return stored_[value.index]; });
      if (first) stored = stored_[first.index];
    }
    if (stored && result && is_used[result.index] && !is_result[result.index]) {
      stored_[result.index] = stored;
      is_widened_[result.index] = widens(model, node, stored, result);
      is_absorbed_[id.index] = true;
      absorbed_.push_back(id);
    } else {
      for (const Port& port : model[node.outputs]) {
        if (port.value) stored_[port.value.index] = {};
      }
    }
  }
}

}  // namespace tl
