// The rule for each operator that runs. Integer arithmetic follows LiteRT's reference kernels bit for bit, down to
// whether they compute a factor in float or in double.
#pragma once

#include <span>
#include <string_view>

#include "formats/lowering.h"

namespace tl::tflite {

struct Rule {
  std::string_view name;
  void (*lower)(NodeLowering&);
};
using Rules = std::span<const Rule>;

// One for each file of this folder that lowers a family of operators.
Rules activation_rules();
Rules binary_rules();
Rules control_rules();
Rules detection_rules();
Rules indexing_rules();
Rules layer_rules();
Rules lstm_rules();
Rules movement_rules();
Rules normalization_rules();
Rules pooling_rules();
Rules recurrent_rules();
Rules reduction_rules();
Rules resize_rules();
Rules unary_rules();
// For nodes that have a complex operand, and only for those.
Rules signal_rules();

}  // namespace tl::tflite
