// The picture of one graph: boxes, edges and labels, laid out. It is flat, so it crosses from a worker as one buffer.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model.h"
#include "layout/geometry.h"
#include "scene/scene_options.h"
#include "scene/spatial_index.h"

namespace tl {

struct Box;
struct Edge;
using BoxId = Id<Box>;
using EdgeId = Id<Edge>;

// A line under a box's title: a constant operand, or a fact about a fold.
struct BoxRow {
  Text label;
  Text detail;
  ValueId value;  // The constant, if it is one.
};

enum class BoxKind : std::uint8_t { operation, input, output, constant, scope, group };

struct Box {
  Bounds bounds;
  BoxKind kind = BoxKind::operation;
  Category category = Category::unknown;  // Of a fold, that of the operators that matter most in it.
  bool has_error = false;                 // A diagnostic of that severity names it, or a node in it.
  NodeId node;    // Of a fold, its first operator. None for a graph's end that the file makes no node.
  ValueId value;  // Of an input, an output or a constant.
  GroupId group;  // Of a folded group.
  Text title;
  Text tag;    // The device that it runs on.
  Text scope;  // Of a folded scope.
  Range<BoxRow> rows;
  Range<EdgeId> inputs;  // In the order of the operands.
  Range<Edge> outputs;

  bool is_fold() const { return kind == BoxKind::scope || kind == BoxKind::group; }
};

// A stretch of an edge: an S that leaves and arrives along the scene's direction, or a straight line.
struct Stroke {
  Point from;
  Point to;
  EdgeId edge;
  bool has_arrow = false;        // Its tip is at `to`.
  bool crosses_devices = false;  // As its edge, but not on a branch to a box of the same device.
};

// One value on its way from one box to all that use it.
struct Edge {
  ValueId value;
  BoxId source;
  Range<BoxId> targets;
  Range<Stroke> strokes;
  Text label;  // Its shape; between devices, also its bytes.
  Bounds label_bounds;
  bool crosses_devices = false;
};

// Texts are printable, and are the scene's own: `scene[box.title]`.
struct Scene {
  Direction direction = Direction::top_down;
  Bounds bounds;
  std::vector<Box> boxes;
  std::vector<BoxRow> rows;
  std::vector<Edge> edges;
  std::vector<Stroke> strokes;
  std::vector<EdgeId> box_inputs;
  std::vector<BoxId> edge_targets;
  std::vector<BoxId> box_by_node;
  std::vector<char> text;
  SpatialIndex box_index;
  SpatialIndex stroke_index;
  SpatialIndex label_index;  // Its items are edges.

  const Box& operator[](BoxId id) const { return boxes[id.index]; }
  const Edge& operator[](EdgeId id) const { return edges[id.index]; }
  std::string_view operator[](Text range) const { return {text.data() + range.first, range.count}; }
  std::span<const BoxRow> operator[](Range<BoxRow> range) const { return {rows.data() + range.first, range.count}; }
  std::span<const Edge> operator[](Range<Edge> range) const { return {edges.data() + range.first, range.count}; }
  std::span<const Stroke> operator[](Range<Stroke> range) const { return {strokes.data() + range.first, range.count}; }
  std::span<const EdgeId> operator[](Range<EdgeId> range) const {
    return {box_inputs.data() + range.first, range.count};
  }
  std::span<const BoxId> operator[](Range<BoxId> range) const {
    return {edge_targets.data() + range.first, range.count};
  }

  // The box that shows the node: its own, the fold that holds it, or for a constant its first consumer's.
  // None if the node is not in the picture.
  BoxId box_of(NodeId node) const { return node.index < box_by_node.size() ? box_by_node[node.index] : BoxId{}; }
  // None if no edge carries the value. Takes time in proportion to the scene.
  EdgeId edge_of(ValueId value) const;

  // For another instance of this same build.
  Bytes serialize() const;
  static Scene deserialize(std::span<const std::byte> bytes);
};

// The elements of some small constants, which boxes show in place of their shapes.
using ConstantTexts = std::map<ValueId, std::string>;

// A model with no graph gives an empty scene.
Scene build_scene(const Model& model, const SceneOptions& options = {}, const ConstantTexts& constants = {});

}  // namespace tl
