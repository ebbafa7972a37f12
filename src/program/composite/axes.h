#pragma once

#include "program/primitives/common.h"

namespace tl {

// first, first + 1, ... end - 1
inline prim::Integers axes_between(std::int64_t first, std::int64_t end) {
  prim::Integers axes;
  for (std::int64_t axis = first; axis < end; ++axis) axes.push_back(axis);
  return axes;
}

}  // namespace tl
