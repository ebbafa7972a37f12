// Checks a FlatBuffer against its schema. The library's own reflection verifier reads the root before it checks it,
// follows offsets unchecked, and rejects a whole file for one union member that is newer than the schema. So the walk
// is ours, and the checks of each step are the library's.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace reflection {
struct Field;
struct Object;
struct Schema;
}  // namespace reflection

namespace tl::flatbuffer {

// What is wrong with the buffer; empty if every table that the schema knows can be read.
std::string find_damage(const reflection::Schema& schema, std::span<const std::byte> buffer);

// The type of the table or tables in a field of `table`. Null for a union member that the schema does not list.
const reflection::Object* table_type_of(const reflection::Schema& schema, const reflection::Field& field,
                                        const std::byte* table);

}  // namespace tl::flatbuffer
