#include "analysis/support.h"

#include <array>
#include <utility>

namespace tl {

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"listed", "unknown", "not listed"};
  return names[std::to_underlying(verdict)];
}

std::vector<NodeSupport> support_of(const Model& model, const Catalog& /*catalog*/, const Model& /*registrations*/) {
  std::vector<NodeSupport> verdicts;
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    if (model.nodes()[index].role != NodeRole::operation) continue;
    verdicts.push_back({.node = {index}, .reason = "no registered name is known for this operator"});
  }
  return verdicts;
}

}  // namespace tl
