// The operators that run, one family a file.
#pragma once

#include <span>
#include <string_view>

#include "formats/lowering.h"

namespace tl::xmodel {

struct Rule {
  std::string_view type;
  Var (*lower)(NodeLowering& n);
};

std::span<const Rule> arithmetic_rules();
std::span<const Rule> movement_rules();
std::span<const Rule> spatial_rules();

// A compiled convolution as its float twin. That gives its cost, but not its results.
Var outline_fixed_convolution(NodeLowering& n);

}  // namespace tl::xmodel
