// What a comparison found, as text for tables and for the details of a node.
#pragma once

#include <string>

#include "viewer/compare/comparison.h"
#include "viewer/details.h"

namespace tl {

std::string id_of(const Model& model, NodeId node);
std::string id_of(const Model& model, ValueId value);

std::string cosine_text(double cosine);
std::string decibels_text(double decibels);
// With three digits.
std::string brief_text(double number);
// "[0, 3, 12]"
std::string index_text(Dims index);

void describe_change(DetailSection& section, const compare::Change& change);
// Where B is a folder of dumps, `b` is null.
void describe_pair(DetailSection& section, const compare::ValuePair& pair, const Model& a, const Model* b);
// Adds what is known of the side's selected node.
void describe_comparison(Details& details, const Comparison& comparison, Side side);

}  // namespace tl
