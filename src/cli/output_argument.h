#pragma once

#include "cli/commands.h"
#include "core/model.h"

namespace tl::cli {

// Throws `usage` if it is one of the model's own files.
std::string output_path_of(const Arguments& arguments, const Model& model);

}  // namespace tl::cli
