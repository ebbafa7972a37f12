#include "api/operators.h"

#include <algorithm>

#include "api/json_object.h"
#include "formats/registry/registry.h"

namespace tl {
namespace {

Literal describe_versions(const Catalog& catalog, VersionSpan span) {
  const auto& versions = catalog.family().versions;
  Literal list = Literal::of_list({});
  for (int index = span.since; index < std::ssize(versions) && index <= span.until; ++index) {
    list.items.push_back(Literal::of_string(versions[index]));
  }
  return list;
}

Literal describe_operand(const OperandDefinition& operand) {
  JsonObject object;
  object.add("name", operand.name).add("optional", Literal::of_boolean(operand.is_optional));
  return object.add("variadic", Literal::of_boolean(operand.is_variadic)).take();
}

Literal describe_attribute(const Catalog& catalog, const OperatorDefinition& op, const AttributeDefinition& attribute) {
  const VersionSpan span = attribute.versions.within(op.versions);
  JsonObject object;
  object.add("name", attribute.name).add("type", type_text(attribute.type));
  object.add("size", attribute.size ? Literal::of_integer(*attribute.size) : Literal());
  object.add("required", Literal::of_boolean(attribute.is_required));
  object.add("default", attribute.default_value.value_or(Literal()));
  object.add("values", Literal::of_list(attribute.allowed_values)).add("meaning", attribute.meaning);
  object.add("versions", describe_versions(catalog, span));
  return object.add_unless_empty("aliases", list_of(attribute.aliases, Literal::of_string)).take();
}

}  // namespace

std::vector<std::string> runnable_operators(const Catalog& catalog) {
  const Literal* stated = find_attribute(catalog.family().facts, "format");
  const std::string& format_name = stated != nullptr ? stated->text : catalog.family().name;
  for (const Format* format : all_formats()) {
    if (format->name() == format_name) return format->runnable_operators();
  }
  return {};
}

Literal describe_family(const Catalog& catalog) {
  const Catalog::Family& family = catalog.family();
  return JsonObject()
      .add("family", family.name)
      .add("title", family.title)
      .add("versions", describe_versions(catalog, {}))
      .take();
}

Literal describe_operator(const Catalog& catalog, const OperatorDefinition& op, bool runs) {
  JsonObject object;
  object.add("name", op.name).add("category", name_of(op.category)).add("summary", op.summary);
  object.add("versions", describe_versions(catalog, op.versions));
  object.add_unless_empty("aliases", list_of(op.aliases, Literal::of_string));
  object.add("inputs", list_of(op.inputs, describe_operand)).add("outputs", list_of(op.outputs, describe_operand));
  object.add("attributes",
             list_of(op.attributes, [&](const auto& item) { return describe_attribute(catalog, op, item); }));
  object.add("runs", Literal::of_boolean(runs));
  const Literal* oracle = find_attribute(op.facts, "oracle");
  if (oracle == nullptr) oracle = find_attribute(catalog.family().facts, "oracle");
  return object.add("oracle", runs && oracle != nullptr ? *oracle : Literal()).take();
}

}  // namespace tl
