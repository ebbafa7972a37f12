// What the rules for the layers of IR 2 to 7 share.
#pragma once

#include "formats/openvino/lower/rules.h"

namespace tl::openvino {

// Lowers the layer by the rule of the operator that took its place.
void lower_as(NodeLowering& n, Rules family, std::string_view successor);

// One number, or one for each position along `axis`, shaped to broadcast against x.
Var per_channel(Builder& b, Var numbers, Var x, std::int64_t axis = 1);

// Adds the operand `biases`, if there is one.
Var plus_biases(NodeLowering& n, Var x, std::int64_t axis = 1);

}  // namespace tl::openvino
