// Lowers any node but those that make and call closures.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "formats/mslite/lower/operation.h"

namespace tl::mslite {

class PrimitiveLowering {
 public:
  PrimitiveLowering();

  void lower(NodeLowering& n);
  // They refer to this object and to `lowering`.
  LoweringRules rules(Lowering& lowering);
  // They do not reach from one subgraph into another.
  void forget_hidden_values() { hidden_ = {}; }
  // Of both schemas.
  std::vector<std::string> names() const;

 private:
  std::unordered_map<std::string_view, const Rule*> rules_;
  HiddenValues hidden_;
};

}  // namespace tl::mslite
