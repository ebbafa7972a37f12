// A number for each node, and the graph in its colours.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "viewer/workspace.h"

namespace tl {

struct NodeMeasure {
  enum class Scale : std::uint8_t {
    linear,       // From the lowest to the highest.
    square_root,  // From zero: a few nodes have most, and the others can still be told apart.
    logarithmic,
  };

  std::string title;
  std::vector<double> by_node;  // NaN for none.
  std::string (*text_of)(double);
  Scale scale = Scale::linear;
  bool adds_up = false;  // A fold has the sum of its nodes, not the highest.
};

Painting painting_of(const NodeMeasure& measure);

}  // namespace tl
