// Releases 1.1 and 1.2 route tensors, as TensorFlow 1 does. Switch sends its values to the first half of its outputs if
// its condition holds, and else to the second; Merge passes on whichever half of its inputs has arrived; Partial runs a
// subgraph that shares its tensors. Their converters write two patterns, each of which is lowered whole at its Merge:
//
//   loop:    Merge(first, next) -> Partial(condition) -> Switch -> Partial(body) -> next
//   branch:  Switch -> Partial(then), Partial(else) -> Merge
#pragma once

#include <functional>

#include "formats/lowering.h"

namespace tl::mslite {

bool has_old_control_flow(const Model& model);

// `rules` lower all other nodes.
void lower_with_old_control_flow(Lowering& lowering, const LoweringRules& rules);

}  // namespace tl::mslite
