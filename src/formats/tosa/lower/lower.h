#pragma once

#include <string>
#include <vector>

namespace tl {
class Lowering;
}

namespace tl::tosa {

void lower_model(Lowering& lowering);
std::vector<std::string> runnable_operators();

}  // namespace tl::tosa
