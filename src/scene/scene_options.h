// Which picture of a model is wanted, and the steps from one such choice to the next.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model.h"
#include "layout/geometry.h"

namespace tl {

enum class Focus : std::uint8_t {
  everything,
  neighbourhood,  // What is at most `focus_steps` edges before or after `focus_node`.
  ancestors,      // `focus_node` and all that feeds it.
};

struct SceneOptions {
  GraphId graph{0};
  Direction direction = Direction::top_down;
  Focus focus = Focus::everything;
  NodeId focus_node;
  std::uint32_t focus_steps = 2;
  // Each is drawn as one box. Where they nest, the outermost wins, and a group wins over a scope.
  std::vector<std::string> folded_scopes;
  std::vector<GroupId> folded_groups;

  bool operator==(const SceneOptions&) const = default;

  // For another instance of this same build.
  Bytes serialize() const;
  static SceneOptions deserialize(std::span<const std::byte> bytes);
};

// The name up to its last separator: "encoder/layer0" of "encoder/layer0/Add". Empty if there is none.
std::string_view parent_scope(std::string_view name);

// The scopes just inside `scope` that hold two operators or more. Inside the empty scope these are the outermost ones.
// A level at which all operators agree is passed over. Assign them to `folded_scopes` to fold everything.
std::vector<std::string> scopes_inside(const Model& model, GraphId graph, std::string_view scope = {});

// The outermost groups that have a device. Assign them to `folded_groups` to see the partitions alone.
std::vector<GroupId> partitions_of(const Model& model);
// The one of them that holds the node, or none.
GroupId partition_of(const Model& model, NodeId node);

// Folds the smallest scope around the node's box that holds more than that box, or else its partition.
// Returns false if there is neither.
bool fold_around(SceneOptions& options, const Model& model, NodeId node);
// Opens the fold that holds the node by one level. Returns false if there is none.
bool unfold_around(SceneOptions& options, const Model& model, NodeId node);

}  // namespace tl
