// A comparison as tables for people.
#pragma once

#include "analysis/compare/results.h"

namespace tl::cli {

void print_structure(const Model& a, const Model& b, const compare::StructureDiff& structure);
void print_values(const Model& a, const Model& b, const compare::ValueDiff& values, compare::Ranking ranking);
void print_dumps(const Model& model, const compare::ValueDiff& values, compare::Ranking ranking);

}  // namespace tl::cli
