// Names can be missing or repeated, so everything refers to nodes and values by id.
#include <bit>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/error.h"
#include "core/graph_order.h"
#include "core/limits.h"
#include "core/model.h"
#include "core/text.h"

namespace tl {
namespace {

// Most files have no name twice. A flat table tells that in a fraction of the time that a map takes to build.
bool are_all_different(const Model& model, const std::vector<Text*>& names) {
  std::vector<const Text*> slots(std::bit_ceil(2 * names.size() + 1));
  for (const Text* name : names) {
    std::size_t slot = std::hash<std::string_view>()(model[*name]) & (slots.size() - 1);
    for (; slots[slot] != nullptr; slot = (slot + 1) & (slots.size() - 1)) {
      if (model[*slots[slot]] == model[*name]) return false;
    }
    slots[slot] = name;
  }
  return true;
}

// Gives each of the wishes a different name. The first to wish for a name gets it; later ones get "name#2" and so on.
void make_unique(Model& model, const std::vector<Text*>& wishes) {
  if (are_all_different(model, wishes)) return;
  std::vector<std::pair<Text*, std::string>> renamed;
  renamed.reserve(wishes.size());  // `taken` holds views of these strings.
  std::unordered_map<std::string_view, std::uint32_t> taken;
  taken.reserve(wishes.size());
  // Any number of nodes can share one long text, so the copies are measured before they are made.
  std::uint64_t copied_bytes = 0;
  for (Text* wish : wishes) {
    if (taken.emplace(model[*wish], 1).second) continue;
    renamed.emplace_back(wish, "");
    copied_bytes += model[*wish].size();
    if (copied_bytes > limits::description_bytes)
      fail_over_limit("the model's repeated names take more than ", byte_size_text(limits::description_bytes));
  }
  for (auto& [wish, name] : renamed) {
    std::uint32_t& last_suffix = taken[model[*wish]];
    do {
      name = concat(model[*wish], "#", ++last_suffix);
    } while (taken.contains(name));
    taken.emplace(name, 1);
  }
  for (const auto& [wish, name] : renamed) *wish = model.add_text(name);
}

void identify_nodes(Model& model) {
  std::vector<Text*> ids;
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    Node& node = model[NodeId{index}];
    node.id = node.name;
    const auto outputs = model[node.outputs];
    if (node.id.empty() && !outputs.empty() && outputs[0].value) node.id = model[outputs[0].value].name;
    if (node.id.empty()) node.id = node.type.empty() ? model.add_text("node") : node.type;
    ids.push_back(&node.id);
  }
  make_unique(model, ids);
}

void wish_value_ids(Model& model) {
  for (std::uint32_t index = 0; index < model.values().size(); ++index) {
    model[ValueId{index}].id = model[ValueId{index}].name;
  }
  for (const Node& node : model.nodes()) {
    const auto outputs = model[node.outputs];
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      const ValueId value = outputs[position].value;
      if (!value || !model[value].id.empty()) continue;
      model[value].id = outputs.size() == 1 ? node.id : model.add_text(concat(model[node.id], ":", position));
    }
  }
  for (std::uint32_t index = 0; index < model.values().size(); ++index) {
    if (model[ValueId{index}].id.empty()) model[ValueId{index}].id = model.add_text(concat("tensor_", index));
  }
}

// Each graph is a scope of its own, unless graphs share values: then the model is one scope.
void identify_values(Model& model) {
  wish_value_ids(model);
  std::vector<GraphId> owners(model.values().size());
  std::vector<std::vector<Text*>> scopes(model.graphs().size());
  bool are_shared = false;
  for (std::uint32_t index = 0; index < scopes.size(); ++index) {
    // Graph ends come first, so they keep the names by which callers know them.
    for (const ValueId value : values_of(model, model.graphs()[index])) {
      GraphId& owner = owners[value.index];
      if (!owner) {
        owner = GraphId{index};
        scopes[index].push_back(&model[value].id);
      }
      are_shared = are_shared || owner.index != index;
    }
  }
  for (; are_shared && scopes.size() > 1; scopes.pop_back()) {
    scopes[0].insert(scopes[0].end(), scopes.back().begin(), scopes.back().end());
  }
  for (const auto& scope : scopes) make_unique(model, scope);
}

}  // namespace

void Model::finish() {
  identify_nodes(*this);
  identify_values(*this);
}

}  // namespace tl
