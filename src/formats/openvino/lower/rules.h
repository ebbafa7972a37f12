// What each operator means as a Program. Each family's file has a table of rules, and lower.cpp lists the tables.
#pragma once

#include <span>
#include <string_view>

#include "formats/lowering.h"

namespace tl::openvino {

struct Rule {
  std::string_view name;  // As in the catalog, whatever the file's spelling.
  void (*lower)(NodeLowering&);
};
using Rules = std::span<const Rule>;

Rules control_rules();
Rules convolution_rules();
Rules detection_rules();
Rules elementwise_rules();
Rules embedding_rules();
Rules image_rules();
Rules indexing_rules();
Rules matrix_rules();
Rules pooling_rules();
Rules prior_box_rules();
Rules recurrent_rules();
Rules reduction_rules();
Rules region_rules();
Rules sequence_rules();
Rules shape_rules();
Rules signal_rules();
Rules state_rules();
Rules suppression_rules();

// Of IR 2 to 7.
Rules legacy_arithmetic_rules();
Rules legacy_movement_rules();
Rules legacy_window_rules();
Rules memory_rules();

}  // namespace tl::openvino
