// Names the node to look at first, and says why.
#pragma once

#include "analysis/compare/structure.h"
#include "core/error.h"

namespace tl::compare {

// Sets `first_divergence`, `first_pair` and `summary` from the pairs, if any diverges.
void name_first_divergence(const Comparison& comparison, const StructureDiff& structure, ValueDiff& diff);

std::string summary_without_divergence(const ValueDiff& diff);

// For a B that does not run where A does: its first change or misfit is the suspect. Nothing if it has none.
std::optional<ValueDiff> explain_failure(const Comparison& comparison, const StructureDiff& structure,
                                         const Error& error);

}  // namespace tl::compare
