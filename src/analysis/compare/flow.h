// A model as a comparison walks it: who makes and who reads each value, and which nodes only prepare weights.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model.h"

namespace tl::compare {

// The model must outlive it.
class Flow {
 public:
  explicit Flow(const Model& source);

  const Model& model;

  // All nodes but constants, graph by graph, each after those that feed it.
  std::span<const NodeId> order() const { return order_; }
  std::uint32_t position_of(NodeId node) const { return positions_[node.index]; }
  // Of its producer; inputs come first.
  std::uint32_t position_of(ValueId value) const;

  // None for a constant, and for an input that is no node.
  NodeId producer_of(ValueId value) const { return producers_[value.index]; }
  std::span<const NodeId> readers_of(ValueId value) const { return readers_[value.index]; }

  // Whether it depends on an input or on state. A live node is a layer; the others prepare weights.
  bool is_live(ValueId value) const { return value && is_live_[value.index]; }
  bool is_live(NodeId node) const { return is_layer_[node.index]; }
  bool is_output(ValueId value) const { return is_output_[value.index]; }

  std::vector<ValueId> live_inputs_of(NodeId node) const;
  // None if the node has no output.
  ValueId result_of(NodeId node) const;
  // The constants that an operand is made from, within a few nodes: itself, or such as int8 weights and their scales.
  std::vector<ValueId> constants_behind(ValueId operand) const;
  // The largest of those behind each operand that is not live.
  std::vector<ValueId> weights_of(NodeId node) const;
  // The first of the largest.
  ValueId largest_of(std::span<const ValueId> values) const;
  // -1 where the shape is open.
  std::int64_t size_of(ValueId value) const;

 private:
  void add(NodeId id);

  std::vector<NodeId> order_;
  std::vector<std::uint32_t> positions_;
  std::vector<NodeId> producers_;
  std::vector<std::vector<NodeId>> readers_;
  std::vector<bool> is_live_;
  std::vector<bool> is_layer_;
  std::vector<bool> is_output_;
};

// Whether operators and attributes of the same name mean the same in both.
bool share_operators(const Model& a, const Model& b);

// Convolutions, matrix products and the like: the layers around which converters fuse the others.
bool is_major(Category category);

}  // namespace tl::compare
