// What each operator means as a Program. Each family's file has a table of rules, and lower.cpp lists the tables.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "formats/onnx/lower/operands.h"

namespace tl::onnx {

struct Rule {
  std::string_view name;
  void (*lower)(NodeLowering&);
};
using Rules = std::span<const Rule>;

Rules attention_rules();
Rules cast_rules();
Rules control_rules();
Rules convolution_rules();
Rules detection_rules();
Rules elementwise_rules();
Rules indexing_rules();
Rules loss_rules();
Rules matrix_rules();
Rules normalization_rules();
Rules pooling_rules();
Rules quantized_rules();
Rules recurrent_rules();
Rules reduction_rules();
Rules resize_rules();
Rules sampling_rules();
Rules shape_rules();
Rules signal_rules();

}  // namespace tl::onnx
