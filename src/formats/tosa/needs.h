// What an implementation must offer to run a graph. A file does not say, so it follows from operators, types and sizes.
#pragma once

#include <string>
#include <vector>

#include "formats/document.h"

namespace tl::tosa {

struct Need {
  std::string name;
  NodeId node;  // The first that has it.
};

struct Needs {
  std::vector<Need> profiles;  // None if either will do.
  std::vector<Need> extensions;
  Need beyond_level_8k;  // What is too large for that level; no name if nothing is.
};

Needs needs_of(const Document& document);
// For the model's metadata.
Attributes summary_of(const Needs& needs);
void report_needs(const Needs& needs, Model& model);

}  // namespace tl::tosa
