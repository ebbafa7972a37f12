// Files that the user gives beside the model: inputs, labels, figures for the nodes, and a test's description.
#pragma once

#include <string_view>

#include "viewer/workspace.h"

namespace tl {

// Takes the page's `input-file`.
void take_given_file(Workspace& workspace, Message& given);

// These open the browser's chooser. `purpose` is "labels" or "figures".
void choose_input_file(const Workspace& workspace, std::string_view input);
void choose_side_file(const Workspace& workspace, std::string_view purpose);

}  // namespace tl
