// The ways in which the elements of one tensor may lie in another of the same size.
#pragma once

#include <cstdint>
#include <vector>

#include "core/shape.h"

namespace tl::compare {

// From A to B. `other` is any other order of axes.
enum class ChannelMove : std::uint8_t { none, to_last, to_first, other };

struct Arrangement {
  ChannelMove move = ChannelMove::none;
  // B's elements, counted through these dimensions, lie in A at these strides. Empty for the same order.
  Shape dims;
  Shape strides;

  std::size_t place_in_a(std::size_t place_in_b) const;
};

// A's second axis becomes the last.
Arrangement channels_to_last(Dims a);

// The likeliest first: those that turn A's shape into B's, and among them the `likely` move.
std::vector<Arrangement> arrangements_of(Dims a, Dims b, ChannelMove likely);

// The position along each axis.
Shape index_of(std::uint64_t place, Dims dims);

}  // namespace tl::compare
