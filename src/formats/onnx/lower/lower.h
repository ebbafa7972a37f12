#pragma once

#include <string>
#include <vector>

#include "formats/lowering.h"

namespace tl::onnx {

void lower(const Document& document, Lowering& lowering);
std::vector<std::string> runnable_operators();

}  // namespace tl::onnx
