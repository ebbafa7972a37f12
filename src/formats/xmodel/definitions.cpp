#include "formats/xmodel/definitions.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/text.h"
#include "formats/xmodel/attribute_value.h"

namespace tl::xmodel {
namespace {

AttributeDefinition attribute_definition_of(const Declaration& declared, const OperatorDefinition* built_in) {
  AttributeDefinition attribute{.name = std::string(declared.name),
                                .type = type_of_field(declared.value_field),
                                .is_required = declared.occurrence == Occurrence::required,
                                .meaning = std::string(declared.annotation)};
  if (attribute.type.list_depth > 0 && declared.list_length > 0) attribute.size = declared.list_length;
  if (!attribute.is_required && declared.value_field != 0) attribute.default_value = declared.value;
  // Early releases number what later ones name, and then our words do not fit.
  const AttributeDefinition* known = built_in != nullptr ? built_in->find_attribute(declared.name, 0) : nullptr;
  if (known != nullptr && known->type.element == attribute.type.element) {
    attribute.meaning = known->meaning;
    attribute.allowed_values = known->allowed_values;
  }
  return attribute;
}

OperatorDefinition operator_definition_of(const DefinitionMessage& message, const OperatorDefinition* built_in) {
  OperatorDefinition op{.name = std::string(message.name),
                        .category = built_in != nullptr ? built_in->category : Category::custom,
                        .summary = built_in != nullptr ? built_in->summary : std::string(message.annotation),
                        .outputs = {{"output"}}};
  for (const Declaration& argument : message.arguments) {
    const Occurrence occurrence = argument.occurrence;
    op.inputs.push_back({.name = std::string(argument.name),
                         .is_optional = occurrence == Occurrence::optional || occurrence == Occurrence::any_number,
                         .is_variadic = occurrence >= Occurrence::any_number});
  }
  for (const Declaration& attribute : message.attributes)
    op.attributes.push_back(attribute_definition_of(attribute, built_in));
  return op;
}

Attributes details_of(const Declaration& declared) {
  constexpr std::array occurrences{"required", "optional", "any number", "at least one"};
  Attributes details{{"name", Literal::of_string(declared.name)},
                     {"occurs", Literal::of_string(occurrences[std::to_underlying(declared.occurrence)])}};
  if (declared.value_field != 0) {
    const AttributeDefinition attribute = attribute_definition_of(declared, nullptr);
    details.push_back({"type", Literal::of_string(type_text(attribute.type))});
    if (attribute.size) details.push_back({"size", Literal::of_integer(*attribute.size)});
    if (attribute.default_value) details.push_back({"default", *attribute.default_value});
  }
  if (!declared.annotation.empty()) details.push_back({"annotation", Literal::of_string(declared.annotation)});
  return details;
}

Attributes row_of(const DefinitionMessage& definition) {
  Attributes row{{"name", Literal::of_string(definition.name)}};
  const auto describe = [&](std::string_view what, std::span<const Declaration> declarations) {
    std::vector<std::string_view> names;
    std::vector<Literal> details;
    for (const Declaration& declared : declarations) {
      names.push_back(declared.name);
      details.push_back(Literal::of_map(details_of(declared)));
    }
    row.push_back({concat(what, "_names"), Literal::of_string(join(names, ", "))});
    row.push_back({concat(what, "s"), Literal::of_list(std::move(details))});
  };
  describe("input", definition.arguments);
  describe("attribute", definition.attributes);
  row.push_back({"annotation", Literal::of_string(definition.annotation)});
  return row;
}

}  // namespace

Catalog catalog_with(std::span<const DefinitionMessage> definitions) {
  const Catalog built_in = load_catalog("xir");
  std::map<std::string_view, const DefinitionMessage*> own;
  for (const DefinitionMessage& definition : definitions) own[definition.name] = &definition;
  std::vector<OperatorDefinition> operators;
  for (const auto& [name, definition] : own)
    operators.push_back(operator_definition_of(*definition, built_in.find(name, 0)));
  for (const OperatorDefinition& op : built_in.operators()) {
    if (!own.contains(op.name)) operators.push_back(op);
  }
  return {built_in.family(), std::move(operators)};
}

void list_definitions(std::span<const DefinitionMessage> definitions, Model& model) {
  if (definitions.empty()) return;
  std::multimap<std::string_view, const DefinitionMessage*> sorted;
  for (const DefinitionMessage& definition : definitions) sorted.emplace(definition.name, &definition);
  std::vector<PackedAttributes> rows;
  for (const auto& [name, definition] : sorted) rows.push_back(model.add_attributes(row_of(*definition)));
  const std::vector<Text> columns{model.add_text("name"), model.add_text("input_names"),
                                  model.add_text("attribute_names")};
  model.add(Listing{.key = model.add_text("definitions"),
                    .title = model.add_text("Operator definitions"),
                    .columns = model.add_range(columns),
                    .rows = model.add_range(rows)});
}

}  // namespace tl::xmodel
