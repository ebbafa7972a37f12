// Boxes that no edge touches, such as constants that only a subgraph uses. In a layer they would make one long row and
// push the graph out of sight, so they are shelved under it.
#pragma once

#include "layout/layout.h"

namespace tl::layout {

// `draw` lays out the boxes that have edges.
Drawing with_lone_boxes_shelved(const Problem& problem, Drawing (*draw)(const Problem&));

}  // namespace tl::layout
