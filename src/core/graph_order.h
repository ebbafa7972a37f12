#pragma once

#include <vector>

#include "core/model.h"

namespace tl {

struct GraphOrder {
  // Each node after those of the graph that produce its inputs, and otherwise in the file's order.
  std::vector<NodeId> sorted;
  // Nodes that are on a cycle or fed by one, in the file's order.
  std::vector<NodeId> cyclic;
};

GraphOrder order_of(const Model& model, GraphId graph);

// Every value that a graph or its nodes name, once each, in the order of their first mention. Graph ends come first.
std::vector<ValueId> values_of(const Model& model, const Graph& graph);

}  // namespace tl
