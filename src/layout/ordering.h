// The order of the blocks in each layer. Lanes never cross one another; only links cross.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "layout/layers.h"

namespace tl::layout {

// Indexes what a block or a link has one of at its top and one at its bottom.
enum End : std::uint8_t { top_end, bottom_end };

struct Ordering {
  struct Neighbours {
    std::uint32_t left = 0;
    std::uint32_t right = 0;
  };

  std::uint64_t crossings = 0;
  std::vector<std::array<std::uint32_t, 2>> positions;  // Of each block, in its first layer and in its last.
  std::vector<bool> crosses_lane;                       // By link.
  std::vector<Neighbours> neighbours;                   // The order of every layer follows from these pairs.
};

Ordering order_layers(const Layers& layers);

}  // namespace tl::layout
