#include "formats/onnx/operator_sets.h"

#include <algorithm>

#include "core/text.h"

namespace tl::onnx {
namespace {

constexpr std::string_view standard_prefix = "opset";

}  // namespace

std::string domain_named(std::string name) { return name == "ai.onnx" ? "" : std::move(name); }

void read_operator_set(FileWindow& window, Extent message, OperatorSets& sets) {
  std::int64_t& version = sets[domain_named(text_field(window, message, 1))];
  for (Fields field(window, message); field.next();) {
    if (field.number() == 2) version = std::max(version, field.integer());
  }
}

std::string version_label(const OperatorSets& sets, const std::string& domain) {
  const auto found = sets.find(domain);
  if (found == sets.end()) return "";
  return domain.empty() ? concat(standard_prefix, found->second) : concat(domain, ' ', found->second);
}

std::optional<std::int64_t> standard_opset(std::string_view label) {
  const bool is_standard = label.starts_with(standard_prefix) && !label.contains(' ');
  return is_standard ? parse_integer(label.substr(standard_prefix.size())) : std::nullopt;
}

bool is_in_domain(const OperatorDefinition& definition, std::string_view domain) {
  const Literal* own = find_attribute(definition.facts, "domain");
  const Literal* second = find_attribute(definition.facts, "also_in");
  return (own != nullptr ? own->text == domain : domain.empty()) || (second != nullptr && second->text == domain);
}

}  // namespace tl::onnx
