// Which node of one model is which of the other. Names count last, so that a rename is not a change.
#pragma once

#include <vector>

#include "analysis/compare/weights.h"

namespace tl::compare {

// Each by node index; none for a node with no counterpart, and for constants.
struct NodeMatches {
  std::vector<NodeId> in_b;
  std::vector<NodeId> in_a;
};

// From the surest evidence to the weakest: the place in an equal graph; weights that only one node has; equal
// neighbours of matched nodes; similar nodes near matched ones; names.
NodeMatches match_nodes(const Side& a, const Side& b);

}  // namespace tl::compare
