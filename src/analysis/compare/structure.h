// What differs between two models without running them.
#pragma once

#include "analysis/compare/match_nodes.h"
#include "analysis/compare/results.h"

namespace tl::compare {

// The two models, and which node is which.
struct Comparison {
  Comparison(const Side& first, const Side& second, const Tolerances& limits)
      : a(first), b(second), tolerances(limits), matches(match_nodes(first, second)) {}

  const Side& a;
  const Side& b;
  Tolerances tolerances;
  NodeMatches matches;

  // Whether the two are matched, and are the same operator of the same format.
  bool is_same_operator(NodePair nodes) const;
};

// Across formats, operators and attributes are spelled differently, so only element types, sizes and weights count.
StructureDiff structure_diff(const Comparison& comparison);

}  // namespace tl::compare
