// One operator with its operand types, held against one registration.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/support.h"

namespace tl {

struct OperandType {
  DType dtype = DType::unknown;
  bool may_be_attribute = false;
};

struct Signature {
  std::vector<OperandType> inputs;
  std::vector<OperandType> outputs;
};

struct RegistrationMatch {
  NodeSupport support;         // But for its node and entry.
  std::size_t mismatches = 0;  // Of the nearest row.
};

// `entry` is a row of a listing of operators. Its inputs named in `attribute_ports` are not the node's to fill.
RegistrationMatch match_registration(const Attributes& entry, const Signature& signature,
                                     std::span<const std::string> attribute_ports);

}  // namespace tl
