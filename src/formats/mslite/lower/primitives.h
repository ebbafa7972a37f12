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
  // Of both schemas.
  std::vector<std::string> names() const;

 private:
  std::unordered_map<std::string_view, const Rule*> rules_;
  DynamicallyQuantized dynamic_;
};

}  // namespace tl::mslite
