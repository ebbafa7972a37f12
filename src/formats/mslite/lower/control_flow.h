// MindSpore Lite has neither If nor While. PartialFusion binds arguments to a subgraph, Switch and SwitchLayer pick one
// such closure, and Call passes control to it, mostly for good. All subgraphs that a call can reach become the branches
// of one loop, a trampoline, which carries the number of the next subgraph and a place for each one's arguments.
#pragma once

#include <array>
#include <string_view>

#include "formats/lowering.h"

namespace tl::mslite {

inline constexpr std::array<std::string_view, 4> control_primitives{"Call", "PartialFusion", "Switch", "SwitchLayer"};

// With or without control flow.
void lower_graphs(Lowering& lowering);

}  // namespace tl::mslite
