// One input for two models, which may take it in other layouts and types.
#pragma once

#include <string>
#include <vector>

#include "api/compare/compare.h"

namespace tl::compare {

struct SharedInputs {
  std::vector<NamedTensor> a;
  std::vector<NamedTensor> b;
  std::vector<std::string> notes;
};

// Throws `usage` where no input fits both.
SharedInputs share_inputs(const Comparison& comparison, const Document& a, const Document& b,
                          const RunRequest& request);

// A sentence for each input that was seeded.
std::vector<std::string> seeding_notes(const PreparedInputs& inputs, std::uint64_t seed);

}  // namespace tl::compare
