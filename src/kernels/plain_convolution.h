// The plain twin of the tuned convolutions and products, and the one that serves the types they do not.
#pragma once

#include <span>

#include "kernels/bounds.h"
#include "kernels/window.h"

namespace tl::kernels {

struct Channels {
  std::size_t input;
  std::size_t output;
  std::size_t groups = 1;
};

// The filter is [output channel][tap][input channel of its group]. Number is double or int64; integers wrap.
// Returns whether every partial sum stayed within the bounds.
template <class Number>
bool convolve_plainly(const Window& window, Channels channels, std::span<const Number> input,
                      std::span<const Number> filter, Bounds<Number> bounds, std::span<Number> output);

}  // namespace tl::kernels
