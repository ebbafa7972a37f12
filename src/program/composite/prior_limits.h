// The boxes of a cell are worked out while a model is lowered, where no memory limit holds.
#pragma once

#include <cstdint>

#include "core/error.h"

namespace tl {

inline void require_ratio_count(std::uint64_t count) {
  constexpr std::uint64_t most = 1024;
  if (count > most) fail_over_limit("there are more than ", most, " aspect ratios");
}

inline void require_prior_count(std::uint64_t count) {
  constexpr std::uint64_t most = 1 << 16;
  if (count > most) fail_over_limit("a cell has more than ", most, " prior boxes");
}

}  // namespace tl
