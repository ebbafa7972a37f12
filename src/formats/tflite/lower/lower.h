#pragma once

#include "formats/lowering.h"

namespace tl::tflite {

void lower_model(Lowering& lowering);
std::vector<std::string> runnable_operators();

}  // namespace tl::tflite
