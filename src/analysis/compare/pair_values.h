// Finds for each value of B the one of A that it stands for.
#pragma once

#include <vector>

#include "analysis/compare/fingerprint.h"
#include "analysis/compare/structure.h"

namespace tl::compare {

// For each input of B's entry graph, that of A; none where A has too few. By name where the two have the same names,
// else by the nodes that read them, else in order.
std::vector<ValueId> pair_inputs(const Comparison& comparison);

// For each value of B, by index; none where A has no such value. Where the graphs are alike the structure decides,
// since a fault may leave no likeness. Elsewhere the numbers do, and the structure again where they find nothing.
// A value of A has several partners where B copies or requantises it.
std::vector<ValueId> pair_values(const Comparison& comparison, const Fingerprints& of_a, const Fingerprints& of_b);

}  // namespace tl::compare
