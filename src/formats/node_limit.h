#pragma once

#include <cstdint>

#include "core/error.h"
#include "core/limits.h"

namespace tl {

// A Model refuses the node that is one too many. A reader that can count them first spares the wait and the memory.
inline void require_node_count(std::uint64_t count) {
  if (count > limits::nodes) fail_over_limit("the model has more than ", counted(limits::nodes, "node"));
}

}  // namespace tl
