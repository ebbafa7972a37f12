#include "analysis/registered_names.h"

#include <algorithm>

#include "core/text.h"

namespace tl {
namespace {

// A key that is missing holds nothing.
const Literal& member(const Attributes& fields, std::string_view key) {
  static const Literal nothing;
  const Literal* value = find_attribute(fields, key);
  return value != nullptr ? *value : nothing;
}

std::vector<std::string> words_of(const Literal& text) {
  const std::vector<std::string_view> words = split(text.text, ' ');
  return {words.begin(), words.end()};
}

// The text of the first of the named attributes that the node has.
std::optional<std::string> setting_of(const Attributes& attributes, const Literal& names) {
  for (const std::string& name : words_of(names)) {
    if (const Literal* value = find_attribute(attributes, name)) return literal_text(*value);
  }
  return std::nullopt;
}

}  // namespace

std::optional<RegisteredNames> registered_names_of(const Model& model, const Node& node, const Catalog& catalog) {
  const Attributes& table = member(catalog.family().facts, "registered_names").fields;
  const std::string_view type = model[node.type];
  const Literal& rule = member(member(table, "operators").fields, type);
  const Attributes attributes = model[node.attributes];

  RegisteredNames names{.own = words_of(rule.fields.empty() ? rule : member(rule.fields, "names")),
                        .bias = words_of(member(table, "bias")),
                        .attribute_ports = words_of(member(table, "attribute_ports"))};
  if (std::ranges::contains(member(table, "same").items, type, &Literal::text)) names.own.emplace_back(type);
  if (const auto mode = setting_of(attributes, member(rule.fields, "by"))) {
    const Literal& chosen = member(member(rule.fields, "cases").fields, *mode);
    if (!chosen.text.empty()) names.own = words_of(chosen);
  }
  const Literal& own_activation = member(rule.fields, "activation");
  const bool is_activation = !own_activation.text.empty();
  if (const auto activation = setting_of(attributes, is_activation ? own_activation : member(table, "fused"))) {
    const Literal* known = find_attribute(member(table, "activations").fields, *activation);
    if (known == nullptr) return std::nullopt;
    names.activation = words_of(*known);
  }
  if (is_activation ? names.activation.empty() : names.own.empty()) return std::nullopt;

  if (const Literal* bias = find_attribute(rule.fields, "bias"))
    names.bias_input = static_cast<std::size_t>(bias->integer);
  for (const Literal& position : member(rule.fields, "parameters").items) {
    names.parameter_inputs.push_back(static_cast<std::size_t>(position.integer));
  }
  return names;
}

}  // namespace tl
