#include "catalog/wire_schema.h"

#include <flatbuffers/reflection_generated.h>

#include <algorithm>

#include "catalog/family_files.h"
#include "core/error.h"

namespace tl {
namespace {

using reflection::BaseType;

BaseType element_type_of(const reflection::Field& field) {
  return field.type()->base_type() == reflection::Vector ? field.type()->element() : field.type()->base_type();
}

const reflection::Enum* enum_of(const reflection::Schema& schema, const reflection::Field& field) {
  const bool is_enum = element_type_of(field) <= reflection::ULong && field.type()->index() >= 0;
  return is_enum ? schema.enums()->Get(field.type()->index()) : nullptr;
}

AttributeType type_of(const reflection::Schema& schema, const reflection::Field& field) {
  const int depth = field.type()->base_type() == reflection::Vector ? 1 : 0;
  const BaseType element = element_type_of(field);
  if (enum_of(schema, field) != nullptr) return {ElementKind::symbol, depth};
  if (element == reflection::UByte && depth == 1) return {ElementKind::bytes, 0};
  if (element == reflection::Bool) return {ElementKind::boolean, depth};
  if (element <= reflection::ULong) return {ElementKind::integer, depth};
  if (element <= reflection::Double) return {ElementKind::real, depth};
  return {element == reflection::String ? ElementKind::string : ElementKind::map, depth};
}

AttributeDefinition definition_of(const reflection::Schema& schema, const reflection::Field& field) {
  AttributeDefinition definition{
      .name = field.name()->str(), .type = type_of(schema, field), .is_required = field.required()};
  const BaseType base = field.type()->base_type();
  if (base <= reflection::ULong) definition.default_value = wire_integer(schema, field, field.default_integer());
  if (base == reflection::Float)
    definition.default_value = Literal::of_float32(static_cast<float>(field.default_real()));
  if (base == reflection::Double) definition.default_value = Literal::of_float64(field.default_real());
  if (const reflection::Enum* members = enum_of(schema, field)) {
    for (const reflection::EnumVal* member : *members->values()) {
      definition.allowed_values.push_back(Literal::of_symbol(member->name()->string_view(), member->value()));
    }
  }
  return definition;
}

}  // namespace

std::span<const unsigned char> wire_schema_bytes(std::string_view name) {
  const auto files = files_of_family(name.substr(0, name.find('_')));
  const auto found = std::ranges::find(files, concat(name, ".bfbs"), &EmbeddedFile::name);
  if (found == files.end()) fail_usage("there is no wire schema named ", name);
  return found->bytes;
}

const reflection::Schema& wire_schema(std::string_view name) {
  return *reflection::GetSchema(wire_schema_bytes(name).data());
}

Literal wire_integer(const reflection::Schema& schema, const reflection::Field& field, std::int64_t number) {
  if (const reflection::Enum* members = enum_of(schema, field)) {
    if (const reflection::EnumVal* member = members->values()->LookupByKey(number)) {
      return Literal::of_symbol(member->name()->string_view(), number);
    }
  }
  if (element_type_of(field) == reflection::Bool) return Literal::of_boolean(number != 0);
  if (element_type_of(field) == reflection::ULong) return Literal::of_unsigned(static_cast<std::uint64_t>(number));
  return Literal::of_integer(number);
}

std::vector<AttributeDefinition> wire_attributes(const reflection::Schema& schema, std::string_view table) {
  const std::string_view root = schema.root_table()->name()->string_view();
  const reflection::Object* object =
      schema.objects()->LookupByKey(concat(root.substr(0, root.rfind('.') + 1), table).c_str());
  if (object == nullptr) return {};
  std::vector<const reflection::Field*> fields(object->fields()->size());
  for (const reflection::Field* field : *object->fields()) fields[field->id()] = field;
  std::vector<AttributeDefinition> definitions;
  for (const reflection::Field* field : fields) {
    if (!field->deprecated()) definitions.push_back(definition_of(schema, *field));
  }
  return definitions;
}

}  // namespace tl
