// Lanes that overlap like roof tiles cannot all be straight and keep their order without each pushing the next further
// out, so that the graph grows as wide as it is long. On tracks they reuse the room of lanes that have ended.
#pragma once

#include <cstdint>
#include <vector>

#include "layout/layers.h"

namespace tl::layout {

// Whether the blocks are spread far wider than any one layer needs.
bool has_drifted(const Layers& layers, const std::vector<std::int32_t>& axes);

// The x of each block's axis, with the boxes placed as if there were no lanes, and the lanes to both sides of them.
std::vector<std::int32_t> place_on_tracks(const Layers& layers);

}  // namespace tl::layout
