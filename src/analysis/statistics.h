#pragma once

#include <array>
#include <cstdint>

#include "core/tensor.h"

namespace tl {

// Of a tensor's finite elements; of a complex tensor, the real parts. Trivially copyable.
struct Statistics {
  static constexpr std::size_t bins = 64;

  std::uint64_t finite = 0;
  std::uint64_t zeros = 0;
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;
  double lowest = 0;
  double highest = 0;
  double mean = 0;
  double deviation = 0;  // Of the population.
  // Equal bins from `lowest`. Integers get bins of a whole width, so that they do not alias into a comb.
  double bin_width = 0;
  std::uint32_t bins_used = 0;
  std::array<std::uint64_t, bins> histogram{};
};

// All zero for strings.
Statistics statistics_of(const Tensor& tensor);

}  // namespace tl
