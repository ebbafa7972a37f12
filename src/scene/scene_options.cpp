#include "scene/scene_options.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/flat_bytes.h"
#include "scene/constant_chains.h"
#include "scene/scopes.h"

namespace tl {
namespace {

using Scopes = std::vector<std::string_view>;

// The scopes of each operator that has a box and lies in `scope`.
std::vector<Scopes> operators_in(const Model& model, GraphId graph, std::string_view scope) {
  const ConstantChains chains(model, graph);
  std::vector<Scopes> operators;
  for (const NodeId node : model[model[graph].nodes]) {
    const std::string_view name = scoped_name(model, node);
    if (model[node].role != NodeRole::operation || chains.absorbs(node) || !name.starts_with(scope)) continue;
    Scopes scopes = scopes_of(name);
    if (scope.empty() || std::ranges::contains(scopes, scope)) operators.push_back(std::move(scopes));
  }
  return operators;
}

// The outermost folded group that holds the node.
GroupId folded_group_of(const SceneOptions& options, const Model& model, NodeId node) {
  GroupId folded;
  for (GroupId group = model[node].group; group; group = model[group].parent) {
    if (std::ranges::contains(options.folded_groups, group)) folded = group;
  }
  return folded;
}

Scopes::const_iterator first_folded(const SceneOptions& options, const Scopes& scopes) {
  return std::ranges::find_first_of(scopes, options.folded_scopes);
}

void each_plain_part(auto& options, auto action) {
  [&](auto&... parts) { (action(parts), ...); }(options.graph, options.direction, options.focus, options.focus_node,
                                                options.focus_steps, options.folded_groups);
}

}  // namespace

Bytes SceneOptions::serialize() const {
  Bytes bytes;
  each_plain_part(*this, [&](const auto& part) { flat::write(bytes, part); });
  for (const std::string& scope : folded_scopes) flat::write(bytes, std::vector(scope.begin(), scope.end()));
  return bytes;
}

SceneOptions SceneOptions::deserialize(std::span<const std::byte> bytes) {
  SceneOptions options;
  each_plain_part(options, [&](auto& part) { flat::read(bytes, part); });
  for (std::vector<char> scope; !bytes.empty();) {
    flat::read(bytes, scope);
    options.folded_scopes.emplace_back(scope.begin(), scope.end());
  }
  return options;
}

std::string_view parent_scope(std::string_view name) {
  const Scopes scopes = scopes_of(name);
  return scopes.empty() ? std::string_view() : scopes.back();
}

std::vector<std::string> scopes_inside(const Model& model, GraphId graph, std::string_view scope) {
  const std::vector<Scopes> operators = operators_in(model, graph, scope);
  for (std::size_t level = 0;; ++level) {
    std::map<std::string_view, std::size_t> counts;
    for (const Scopes& scopes : operators) {
      if (level < scopes.size()) ++counts[scopes[level]];
    }
    if (counts.size() == 1 && counts.begin()->second == operators.size()) continue;
    std::vector<std::string> inside;
    for (const auto& [name, count] : counts) {
      if (count > 1) inside.emplace_back(name);
    }
    return inside;
  }
}

std::vector<GroupId> partitions_of(const Model& model) {
  std::vector<GroupId> partitions;
  std::vector<bool> is_placed;  // It, or a group around it, has a device.
  for (const Group& group : model.groups()) {
    const bool is_inside = group.parent && is_placed[group.parent.index];
    if (!is_inside && !group.device.empty()) partitions.push_back({static_cast<std::uint32_t>(is_placed.size())});
    is_placed.push_back(is_inside || !group.device.empty());
  }
  return partitions;
}

GroupId partition_of(const Model& model, NodeId node) {
  GroupId partition;
  for (GroupId group = model[node].group; group; group = model[group].parent) {
    if (!model[group].device.empty()) partition = group;
  }
  return partition;
}

bool fold_around(SceneOptions& options, const Model& model, NodeId node) {
  if (folded_group_of(options, model, node)) return false;
  const Scopes scopes = scopes_of(scoped_name(model, node));
  if (!scopes.empty() && model[node].role == NodeRole::operation) {
    std::vector<std::size_t> counts(scopes.size());
    for (const Scopes& other : operators_in(model, options.graph, scopes.front())) {
      for (std::size_t i = 0; i < std::min(scopes.size(), other.size()) && scopes[i] == other[i]; ++i) ++counts[i];
    }
    auto level = static_cast<std::size_t>(first_folded(options, scopes) - scopes.begin());
    const std::size_t in_box = level < scopes.size() ? counts[level] : 1;
    while (level-- > 0) {
      if (counts[level] <= in_box) continue;
      options.folded_scopes.emplace_back(scopes[level]);
      return true;
    }
  }
  const GroupId partition = partition_of(model, node);
  if (partition) options.folded_groups.push_back(partition);
  return static_cast<bool>(partition);
}

bool unfold_around(SceneOptions& options, const Model& model, NodeId node) {
  if (const GroupId group = folded_group_of(options, model, node)) return std::erase(options.folded_groups, group) > 0;
  const Scopes scopes = scopes_of(scoped_name(model, node));
  const auto folded = first_folded(options, scopes);
  if (folded == scopes.end()) return false;
  std::vector<std::string>& all = options.folded_scopes;
  std::erase(all, *folded);
  for (std::string& scope : scopes_inside(model, options.graph, *folded)) all.push_back(std::move(scope));
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return true;
}

}  // namespace tl
