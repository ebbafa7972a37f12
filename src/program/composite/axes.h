#pragma once

#include "program/primitives/common.h"

namespace tl {

// first, first + 1, ... end - 1. Throws `over_limit` for far more than a tensor can have.
prim::Integers axes_between(std::int64_t first, std::int64_t end);

// The order of axes that undoes this one.
inline prim::Integers inverse_of(const prim::Integers& order) {
  prim::Integers inverse(order.size());
  for (std::int64_t place = 0; const std::int64_t axis : order) inverse[static_cast<std::size_t>(axis)] = place++;
  return inverse;
}

}  // namespace tl
