#pragma once

#include <cstddef>

#include "kernels/simd.h"

namespace tl::kernels {

// Covers `count` floats with calls of step.template operator()<Vector, Count>(first): `Count` vectors from `first` on.
// Several vectors at once hide the latency of a sum; the remainder is single floats.
template <class Step>
[[gnu::always_inline]] inline void in_vector_steps(std::size_t count, const Step& step) {
  constexpr std::size_t wide = 4;
  std::size_t first = 0;
  for (; first + wide * lanes <= count; first += wide * lanes) step.template operator()<Float4, wide>(first);
  for (; first + lanes <= count; first += lanes) step.template operator()<Float4, 1>(first);
  for (; first < count; ++first) step.template operator()<float, 1>(first);
}

}  // namespace tl::kernels
