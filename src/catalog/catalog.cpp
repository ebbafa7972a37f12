#include "catalog/catalog.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/text.h"

namespace tl {

bool AttributeDefinition::is_named(std::string_view spelling) const {
  return name == spelling || std::ranges::contains(aliases, spelling);
}

const AttributeDefinition* OperatorDefinition::find_attribute(std::string_view attribute, int version) const {
  const auto found = std::ranges::find_if(attributes, [&](const AttributeDefinition& definition) {
    return definition.versions.contains(version) && definition.is_named(attribute);
  });
  return found == attributes.end() ? nullptr : &*found;
}

bool OperatorDefinition::mentions(std::string_view text) const {
  const auto holds = [&](std::string_view words) { return contains_ignoring_case(words, text); };
  return holds(name) || holds(summary) || holds(name_of(category)) || std::ranges::any_of(aliases, holds) ||
         std::ranges::any_of(attributes, holds, &AttributeDefinition::name);
}

const OperandDefinition* operand_at(std::span<const OperandDefinition> operands, std::size_t position,
                                    std::size_t count) {
  const auto variadic =
      static_cast<std::size_t>(std::ranges::find_if(operands, &OperandDefinition::is_variadic) - operands.begin());
  if (variadic < operands.size() && position >= variadic) {
    const std::size_t from_end = count - position;
    return &operands[from_end < operands.size() - variadic ? operands.size() - from_end : variadic];
  }
  return position < operands.size() ? &operands[position] : nullptr;
}

Catalog::Catalog(Family family, std::vector<OperatorDefinition> operators)
    : family_(std::move(family)), operators_(std::move(operators)) {
  std::ranges::sort(operators_, {}, [](const OperatorDefinition& op) { return std::tie(op.name, op.versions.since); });
  for (std::size_t index = 0; index < operators_.size(); ++index) {
    by_name_[key_of(operators_[index].name)].push_back(index);
    for (const std::string& alias : operators_[index].aliases) by_name_[key_of(alias)].push_back(index);
  }
}

int Catalog::version_index(std::string_view version) const {
  const auto position = std::ranges::find(family_.versions, version) - family_.versions.begin();
  return static_cast<int>(std::max<std::ptrdiff_t>(0, std::min(position, std::ssize(family_.versions) - 1)));
}

std::string Catalog::versions_text(VersionSpan span) const {
  const auto& versions = family_.versions;
  if (span.until >= std::ssize(versions) - 1) return span.since == 0 ? "" : concat("from ", versions[span.since]);
  if (span.since == span.until) return versions[span.since];
  return concat(versions[span.since], " to ", versions[span.until]);
}

const OperatorDefinition* Catalog::find(std::string_view type, int version) const {
  const auto found = by_name_.find(key_of(type));
  if (found == by_name_.end()) return nullptr;
  return &operators_[std::ranges::min(found->second, {}, [&](std::size_t index) {
    const VersionSpan span = operators_[index].versions;
    return std::max({0, span.since - version, version - span.until});
  })];
}

std::string Catalog::key_of(std::string_view type) const {
  return family_.ignores_case ? lower_case(type) : std::string(type);
}

}  // namespace tl
