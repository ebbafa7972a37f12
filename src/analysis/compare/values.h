// What differs between two runs on the same input. docs/compare.md describes the method.
#pragma once

#include "analysis/compare/runner.h"
#include "analysis/compare/structure.h"

namespace tl::compare {

// Of each model. With the copies that a rerun takes, a batch of float32 needs about 400 MB.
inline constexpr std::size_t usual_batch_elements = std::size_t{1} << 24U;

// Throws what A's run throws, and what B's does unless a change in B explains it.
ValueDiff value_diff(const Comparison& comparison, const StructureDiff& structure, const Runner& a, const Runner& b,
                     std::size_t batch_elements);

}  // namespace tl::compare
