// Two models that are dropped together are to be compared.
#pragma once

#include <vector>

#include "core/byte_source.h"

namespace tl {

// Where the files hold two models, takes the second with its companions out of them. Throws `usage` for more.
std::vector<Source> take_second_model(std::vector<Source>& files);

}  // namespace tl
