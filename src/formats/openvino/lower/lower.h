#pragma once

#include <string>
#include <vector>

#include "formats/lowering.h"

namespace tl::openvino {

void lower_net(const Document& document, Lowering& lowering);

// By their names in the catalog.
std::vector<std::string> runnable_layers();

}  // namespace tl::openvino
