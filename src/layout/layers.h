// The graph as the steps of the layout see it: blocks that stand in layers, and links between neighbouring layers.
#pragma once

#include <cstdint>
#include <vector>

#include "layout/buckets.h"
#include "layout/layout.h"

namespace tl::layout {

// A box, or a lane: the upright trunk of a net that passes layers. A lane is one block however long it is.
struct Block {
  std::uint32_t first_layer = 0;
  std::uint32_t last_layer = 0;
  std::int32_t left = 0;  // The room that it needs on each side of its axis.
  std::int32_t right = 0;
  // The most boxes on a path that ends or starts here. The longest paths are the ones drawn straight.
  std::uint32_t boxes_above = 0;
  std::uint32_t boxes_below = 0;
};

// A net of the problem, or one connection of it that closes a cycle and was turned round.
struct Route {
  std::uint32_t net = 0;
  std::uint32_t source = 0;
  bool is_reversed = false;
};

// From the block in layer `gap` to the one in the next. The upper one may be a lane that goes on.
struct Link {
  std::uint32_t upper = 0;
  std::uint32_t lower = 0;
  std::uint32_t gap = 0;
  std::uint32_t route = 0;
};

struct Layers {
  std::uint32_t count = 0;
  std::uint32_t box_count = 0;  // The boxes are the first blocks.
  std::vector<Block> blocks;
  std::vector<Route> routes;  // In the order of their nets.
  std::vector<Link> links;    // In the order of their routes.
  Buckets blocks_starting;    // By layer.
  Buckets blocks_ending;
  Buckets links_in_gap;
  Buckets links_above;  // By block.
  Buckets links_below;

  // Fills the buckets.
  void index();
  bool is_box(std::uint32_t block) const { return block < box_count; }
};

Layers make_layers(const Problem& problem);

}  // namespace tl::layout
