// Tables of a verified FlatBuffer, read by field name through their schema.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "core/attribute.h"

namespace reflection {
struct Field;
struct Object;
struct Schema;
}  // namespace reflection

namespace tl::flatbuffer {

// A byte vector, and where it starts in the buffer.
struct ByteVector {
  std::uint64_t offset = 0;
  std::span<const std::byte> bytes;
};

// A view: it lives no longer than its Buffer. A field that is not stored reads as the schema's default, or as empty.
// A field that this schema lacks, and any field of an absent table, reads as zero or empty, so one reader serves
// several generations of a format. Structs, arrays and vectors of unions are not read: no schema of ours has them.
class Table {
 public:
  Table() = default;
  Table(const reflection::Schema& schema, const reflection::Object& type, const std::byte* buffer,
        const std::byte* table)
      : schema_(&schema), type_(&type), buffer_(buffer), table_(table) {}

  explicit operator bool() const { return table_ != nullptr; }
  // Without its namespace.
  std::string_view type_name() const;
  // Whether the file stores the field.
  bool has(const char* name) const;

  bool boolean(const char* name) const { return integer(name) != 0; }
  std::int64_t integer(const char* name) const;
  double real(const char* name) const;
  // The name of an enum's value, or of a union's member (ask for "NAME_type"). Empty if the schema does not list it.
  std::string_view symbol(const char* name) const;
  std::string_view text(const char* name) const;
  // Also the member of a union: absent for NONE and for a member that the schema does not list. A member that is named
  // but not stored is a table of defaults.
  Table table(const char* name) const;

  // The length of a vector.
  std::uint32_t count(const char* name) const;
  ByteVector bytes(const char* name) const;
  std::vector<std::int64_t> integers(const char* name) const;
  std::vector<double> reals(const char* name) const;
  std::vector<std::string_view> texts(const char* name) const;
  std::vector<Table> tables(const char* name) const;

  // One field, typed by the schema: enums by name, [ubyte] as bytes, tables as maps. None if it has no value.
  Literal literal(const char* name) const;
  // All fields in the order of their slots. Scalars that are not stored are there with `is_default`; other fields that
  // are not stored are left out.
  Attributes attributes(std::initializer_list<std::string_view> except = {}) const;

 private:
  const reflection::Field* find(const char* name) const;
  const std::byte* stored(const reflection::Field* field) const;
  std::span<const std::byte> elements(const reflection::Field* field) const;

  const reflection::Schema* schema_ = nullptr;
  const reflection::Object* type_ = nullptr;
  const std::byte* buffer_ = nullptr;
  const std::byte* table_ = nullptr;
};

}  // namespace tl::flatbuffer
