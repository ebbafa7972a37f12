// What matching knows of each node, by its position in Flow::order.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "analysis/compare/weights.h"

namespace tl::compare {

struct NodeTraits {
  Hash kind = 0;    // The operator.
  Hash family = 0;  // What operators of other formats may share with it.
  Hash attributes = 0;
  Hash name = 0;
  Hash place = 0;     // The operators and edges of all that comes before it and after it.
  Hash weights = 0;   // The numbers of all its weights.
  Hash landmark = 0;  // Its family and its largest weights; 0 if those are too few to tell it by.
  std::int64_t weight_count = 0;
  double weight_magnitude = 0;
  std::int64_t result_size = -1;
  std::size_t live_inputs = 0;
  // The nodes that feed it, and those that it feeds.
  std::array<std::vector<std::uint32_t>, 2> neighbours;

  Hash content() const { return mixed(mixed(kind, attributes), weights); }
};

// One more than there are nodes. The last stands for the outside, which feeds the first nodes and is fed by the last.
std::vector<NodeTraits> traits_of(const Side& side);

// Above zero where two nodes may be the same one, edited or converted. The higher, the likelier.
double likeness_of(const NodeTraits& a, const NodeTraits& b);

}  // namespace tl::compare
