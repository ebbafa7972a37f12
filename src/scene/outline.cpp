#include "scene/outline.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "layout/buckets.h"
#include "scene/scopes.h"

namespace tl {
namespace {

class Outliner {
 public:
  Outliner(const Model& model, const SceneOptions& options, const ConstantChains& chains)
      : model_(model),
        graph_(model[options.graph]),
        chains_(chains),
        origins_(model.values().size()),
        outermost_folded_(model.groups().size()),
        group_boxes_(model.groups().size()) {
    outline_.box_by_node.resize(model.nodes().size());
    for (const std::string& scope : options.folded_scopes) scope_boxes_.emplace(scope, BoxId{});
    for (const GroupId group : options.folded_groups) outermost_folded_[group.index] = group;
    for (std::size_t group = 0; group < model.groups().size(); ++group) {
      const GroupId parent = model.groups()[group].parent;
      if (parent && outermost_folded_[parent.index]) outermost_folded_[group] = outermost_folded_[parent.index];
    }
  }

  Outline make() && {
    for (const NodeId node : model_[graph_.nodes]) {
      if (!chains_.absorbs(node)) add_node(node);
    }
    for (const ValueId value : model_[graph_.inputs]) {
      if (value && !chains_.stored_constant(value)) origin_of(value);
    }
    std::vector<bool> has_output_box(origins_.size());
    for (const NodeId node : model_[graph_.nodes]) {
      if (chains_.absorbs(node)) continue;
      for (const Port& port : model_[model_[node].inputs]) {
        if (!port.value || chains_.stored_constant(port.value)) continue;
        add_wire(port.value, box_of(node), node);
        if (model_[node].role == NodeRole::output) has_output_box[port.value.index] = true;
      }
    }
    for (const ValueId value : model_[graph_.outputs]) {
      if (!value || has_output_box[value.index]) continue;
      has_output_box[value.index] = true;
      add_wire(value, add_unit({.kind = BoxKind::output, .value = value}), {});
    }
    place_absorbed_nodes();
    return std::move(outline_);
  }

 private:
  struct Origin {
    BoxId box;
    NodeId node;
  };

  BoxId& box_of(NodeId node) { return outline_.box_by_node[node.index]; }

  BoxId add_unit(const Outline::Unit& unit) {
    outline_.units.push_back(unit);
    return {static_cast<std::uint32_t>(outline_.units.size() - 1)};
  }

  void add_node(NodeId id) {
    const Node& node = model_[id];
    const auto first_of = [&](Range<Port> ports) { return ports.empty() ? ValueId{} : model_[ports].front().value; };
    BoxId& box = box_of(id);
    switch (node.role) {
      case NodeRole::input: box = add_unit({BoxKind::input, id, first_of(node.outputs)}); break;
      case NodeRole::output: box = add_unit({BoxKind::output, id, first_of(node.inputs)}); break;
      case NodeRole::constant: box = add_unit({BoxKind::constant, id, first_of(node.outputs)}); break;
      case NodeRole::operation:
        box = fold_of(id);
        if (!box) box = add_unit({BoxKind::operation, id});
        break;
    }
    for (const Port& port : model_[node.outputs]) {
      if (port.value && !origins_[port.value.index].box) origins_[port.value.index] = {box, id};
    }
  }

  BoxId fold_of(NodeId node) {
    const GroupId innermost = model_[node].group;
    if (const GroupId group = innermost ? outermost_folded_[innermost.index] : GroupId{}) {
      BoxId& box = group_boxes_[group.index];
      if (!box) box = add_unit({.kind = BoxKind::group, .node = node, .group = group});
      return box;
    }
    if (scope_boxes_.empty()) return {};
    for (const std::string_view scope : scopes_of(scoped_name(model_, node))) {
      const auto found = scope_boxes_.find(scope);
      if (found == scope_boxes_.end()) continue;
      if (!found->second) found->second = add_unit({.kind = BoxKind::scope, .node = node, .scope = scope});
      return found->second;
    }
    return {};
  }

  // A value that no node of the graph makes comes from outside it.
  Origin origin_of(ValueId value) {
    Origin& origin = origins_[value.index];
    const BoxKind kind = model_[value].is_constant ? BoxKind::constant : BoxKind::input;
    if (!origin.box) origin.box = add_unit({.kind = kind, .value = value});
    return origin;
  }

  void add_wire(ValueId value, BoxId target, NodeId consumer) {
    const Origin origin = origin_of(value);
    if (origin.box != target) outline_.wires.push_back({value, origin.box, target, origin.node, consumer});
  }

  void place_absorbed_nodes() {
    std::vector<BoxId> first_user(origins_.size());
    const auto note_uses = [&](NodeId node) {
      for (const Port& port : model_[model_[node].inputs]) {
        if (port.value && !first_user[port.value.index]) first_user[port.value.index] = box_of(node);
      }
    };
    for (const NodeId node : model_[graph_.nodes]) note_uses(node);
    for (auto node = chains_.absorbed().rbegin(); node != chains_.absorbed().rend(); ++node) {
      box_of(*node) = first_user[model_[model_[*node].outputs].front().value.index];
      note_uses(*node);
    }
  }

  const Model& model_;
  const Graph& graph_;
  const ConstantChains& chains_;
  std::vector<Origin> origins_;            // By value.
  std::vector<GroupId> outermost_folded_;  // By group.
  std::vector<BoxId> group_boxes_;
  std::unordered_map<std::string_view, BoxId> scope_boxes_;
  Outline outline_;
};

// Marks the boxes that are at most `steps` wires from the first, going from each wire's `near` end to its `far` one.
void mark_reachable(const Outline& outline, BoxId first, std::uint32_t steps, BoxId Outline::Wire::* near,
                    BoxId Outline::Wire::* far, std::vector<bool>& marks) {
  const layout::Buckets wires_at(outline.units.size(), outline.wires.size(),
                                 [&](std::uint32_t wire) { return (outline.wires[wire].*near).index; });
  std::vector<bool> is_seen(outline.units.size());
  std::vector<std::pair<BoxId, std::uint32_t>> queue{{first, 0}};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const auto [box, distance] = queue[i];
    if (is_seen[box.index] || distance > steps) continue;
    is_seen[box.index] = marks[box.index] = true;
    for (const std::uint32_t wire : wires_at[box.index]) queue.emplace_back(outline.wires[wire].*far, distance + 1);
  }
}

void apply_focus(Outline& outline, const SceneOptions& options) {
  if (options.focus == Focus::everything || !options.focus_node) return;
  const BoxId center = outline.box_by_node[options.focus_node.index];
  if (!center) return;
  using Wire = Outline::Wire;
  const bool is_near = options.focus == Focus::neighbourhood;
  const auto steps = is_near ? options.focus_steps : static_cast<std::uint32_t>(outline.units.size());
  std::vector<bool> is_kept(outline.units.size());
  mark_reachable(outline, center, steps, &Wire::target, &Wire::source, is_kept);
  if (is_near) mark_reachable(outline, center, steps, &Wire::source, &Wire::target, is_kept);

  std::vector<BoxId> renumbered(outline.units.size());
  std::uint32_t count = 0;
  for (std::size_t box = 0; box < is_kept.size(); ++box) {
    if (!is_kept[box]) continue;
    outline.units[count] = outline.units[box];
    renumbered[box] = {count++};
  }
  outline.units.resize(count);
  for (BoxId& box : outline.box_by_node) {
    if (box) box = renumbered[box.index];
  }
  for (Wire& wire : outline.wires) {
    wire.source = renumbered[wire.source.index];
    wire.target = renumbered[wire.target.index];
  }
  std::erase_if(outline.wires, [](const Wire& wire) { return !wire.source || !wire.target; });
}

}  // namespace

Outline outline_of(const Model& model, const SceneOptions& options, const ConstantChains& chains) {
  Outline outline = Outliner(model, options, chains).make();
  apply_focus(outline, options);
  return outline;
}

}  // namespace tl
