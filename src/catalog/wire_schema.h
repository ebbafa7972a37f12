// The FlatBuffers schemas of schemas/*.fbs, as reflection data, and what they say of operators' attributes.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"

namespace reflection {
struct Schema;
struct Field;
}  // namespace reflection

namespace tl {

// The compiled form of schemas/NAME.fbs.
std::span<const unsigned char> wire_schema_bytes(std::string_view name);
const reflection::Schema& wire_schema(std::string_view name);

// A number of a scalar field, or of an element of a vector field, as the schema types it: a boolean, an enum member by
// name, or an integer. A number that the enum does not list stays an integer.
Literal wire_integer(const reflection::Schema& schema, const reflection::Field& field, std::int64_t number);

// The name, type, default and allowed values of each field of a table, in the order of their slots. None if the schema
// has no such table. The table's name has no namespace.
std::vector<AttributeDefinition> wire_attributes(const reflection::Schema& schema, std::string_view table);

}  // namespace tl
