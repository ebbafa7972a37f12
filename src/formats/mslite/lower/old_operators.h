// The operators of MSL0 and MSL1 run as the MSL2 primitives that replaced them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/lowering.h"

namespace tl::mslite {

struct Translation {
  std::string_view primitive;
  Vars added_inputs;  // From attributes that MSL2 made inputs.
};

// Also gives the node that primitive's attributes. Refuses an operator that has no counterpart.
Translation translate_old_operator(NodeLowering& n);

std::vector<std::string> translated_old_operators();

}  // namespace tl::mslite
