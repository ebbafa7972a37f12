#include "program/composite/axes.h"

#include "core/error.h"
#include "core/limits.h"

namespace tl {

prim::Integers axes_between(std::int64_t first, std::int64_t end) {
  // The end may be the length of a list, which a file states freely. An operator may add axes for a while.
  if (end > 2 * static_cast<std::int64_t>(limits::rank))
    fail_over_limit("rank ", end, " is over the limit of ", limits::rank);
  prim::Integers axes;
  for (std::int64_t axis = first; axis < end; ++axis) axes.push_back(axis);
  return axes;
}

}  // namespace tl
