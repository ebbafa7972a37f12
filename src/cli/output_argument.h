#pragma once

#include "cli/commands.h"
#include "formats/document.h"

namespace tl::cli {

// Throws `usage` if it is one of the model's own files.
std::string output_path_of(const Arguments& arguments, const Document& document);

}  // namespace tl::cli
