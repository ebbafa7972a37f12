// Holds a model's nodes against a target's list of operator registrations.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "core/model.h"

namespace tl {

// From the strongest to the weakest. `listed` does not promise that a node runs, nor `not_listed` that it cannot.
enum class Verdict : std::uint8_t { listed, unknown, not_listed };

// "listed", "unknown", "not listed"
std::string_view name_of(Verdict verdict);

struct NodeSupport {
  NodeId node;
  Verdict verdict = Verdict::unknown;
  std::string reason;
  // The registration behind the verdict, if there is one: its place in the list, and a label such as "Conv2D (TBE)".
  std::optional<std::uint32_t> entry;
  std::string entry_label;
  // Its matching row, or else its nearest: "x float16 NC1HWC0, filter float16 FRACTAL_Z → y float16 NC1HWC0".
  std::string row;
};

// One for each node whose role is `operation`, in the model's order.
// Throws `usage` if `registrations` has no listing of operators.
std::vector<NodeSupport> support_of(const Model& model, const Catalog& catalog, const Model& registrations);

}  // namespace tl
