// A comparison as `diff --json` prints it. docs/cli.md lists the keys.
#pragma once

#include "analysis/compare/results.h"

namespace tl::compare {

// `values` is null where the models were not run.
Literal describe_diff(const Model& a, const Model& b, const StructureDiff& structure, const ValueDiff* values);

Literal describe_dumps(const Model& model, const ValueDiff& diff);

}  // namespace tl::compare
