// The operator catalogs as plain data: the form of `ops --json`.
#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"

namespace tl {

// The names of a family's operators that can be run.
std::vector<std::string> runnable_operators(const Catalog& catalog);

Literal describe_family(const Catalog& catalog);
Literal describe_operator(const Catalog& catalog, const OperatorDefinition& op, bool runs);

}  // namespace tl
