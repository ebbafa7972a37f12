// Which nodes get no box of their own: constants, and the operators that only prepare one (Const, Convert, Multiply).
// They are shown as a row of each box that uses the result.
#pragma once

#include <vector>

#include "core/model.h"

namespace tl {

class ConstantChains {
 public:
  ConstantChains(const Model& model, GraphId graph);

  bool absorbs(NodeId node) const { return is_absorbed_[node.index]; }
  // The stored constant that the value is, or is made from. None for a value that travels along an edge.
  ValueId stored_constant(ValueId value) const { return stored_[value.index]; }
  // Whether it has the very numbers of its stored constant: it is that, or that in another floating-point type.
  bool is_as_stored(ValueId value) const { return stored_[value.index] == value || is_widened_[value.index]; }
  // Each after those whose results it uses.
  const std::vector<NodeId>& absorbed() const { return absorbed_; }

 private:
  std::vector<bool> is_absorbed_;
  std::vector<ValueId> stored_;
  std::vector<bool> is_widened_;
  std::vector<NodeId> absorbed_;
};

}  // namespace tl
