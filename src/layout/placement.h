#pragma once

#include <cstdint>
#include <vector>

#include "layout/layers.h"
#include "layout/ordering.h"

namespace tl::layout {

// The x of each block's axis.
std::vector<std::int32_t> place_blocks(const Layers& layers, const Ordering& ordering);

}  // namespace tl::layout
