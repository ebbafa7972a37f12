#pragma once

#include <cstdint>
#include <vector>

#include "runtime/plan.h"

namespace tl::runtime {

// For each variable, how many steps and block results read it.
using ReadCounts = std::vector<std::uint32_t>;

// Packs constant weights, and moves a bias or a clamp into the step before it where nothing else reads what lies
// between. The results keep their bits.
void fuse(Plan& plan, ReadCounts& reads);

}  // namespace tl::runtime
