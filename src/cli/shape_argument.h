#pragma once

#include <vector>

#include "api/shapes.h"
#include "cli/commands.h"

namespace tl::cli {

// The --shape arguments. Throws `usage` for one that is not NAME=1,3,224,224.
std::vector<NamedShape> input_sizes_of(const Arguments& arguments);

}  // namespace tl::cli
