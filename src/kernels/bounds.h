#pragma once

#include <limits>

namespace tl::kernels {

// What a kernel clamps its results to as it stores them. By default nothing changes.
template <class Number>
struct Bounds {
  using Limits = std::numeric_limits<Number>;

  Number low = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  Number high = Limits::has_infinity ? Limits::infinity() : Limits::max();
};

}  // namespace tl::kernels
