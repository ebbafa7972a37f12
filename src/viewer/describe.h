// What there is to say of the selection: of a node, a fold or a value, or of the model when nothing is selected.
#pragma once

#include <string>

#include "viewer/details.h"
#include "viewer/workspace.h"

namespace tl {

Details describe_selection(Workspace& workspace);

// For people: its name, or "graph 2".
std::string title_of(const Model& model, GraphId graph);

// Of its type, its allowed values and its default, on one line.
std::string rule_text(const AttributeDefinition& attribute);

}  // namespace tl
