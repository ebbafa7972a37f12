#include "formats/flatbuffer/table.h"

#include <flatbuffers/reflection.h>

#include <algorithm>
#include <array>

#include "catalog/wire_schema.h"
#include "core/text.h"
#include "formats/flatbuffer/verify.h"

namespace tl::flatbuffer {
namespace {

using reflection::BaseType;

// A vtable with no slots, and at byte 4 the table that points back to it.
alignas(4) constexpr std::array<std::uint8_t, 8> empty_table{4, 0, 4, 0, 4, 0, 0, 0};

const std::uint8_t* raw(const std::byte* place) { return reinterpret_cast<const std::uint8_t*>(place); }
std::uint32_t word_at(const std::byte* place) { return flatbuffers::ReadScalar<std::uint32_t>(place); }
const std::byte* follow(const std::byte* offset) { return offset + word_at(offset); }
std::string_view text_at(const std::byte* string) { return as_text({string + 4, word_at(string)}); }

BaseType base_of(const reflection::Field& field) { return field.type()->base_type(); }
std::size_t element_size_of(const reflection::Field& field) {
  return flatbuffers::GetTypeSize(field.type()->element());
}

Literal real_literal(BaseType type, double value) {
  return type == reflection::Float ? Literal::of_float32(static_cast<float>(value)) : Literal::of_float64(value);
}

template <class Read>
auto read_each(const reflection::Field* field, std::span<const std::byte> elements, Read read) {
  std::vector<decltype(read(elements.data()))> items;
  if (elements.empty()) return items;
  const std::size_t size = element_size_of(*field);
  items.reserve(elements.size() / size);
  for (std::size_t at = 0; at < elements.size(); at += size) items.push_back(read(&elements[at]));
  return items;
}

}  // namespace

const reflection::Field* Table::find(const char* name) const {
  return table_ == nullptr ? nullptr : type_->fields()->LookupByKey(name);
}

const std::byte* Table::stored(const reflection::Field* field) const {
  if (field == nullptr) return nullptr;
  return reinterpret_cast<const std::byte*>(
      reinterpret_cast<const flatbuffers::Table*>(table_)->GetAddressOf(field->offset()));
}

std::span<const std::byte> Table::elements(const reflection::Field* field) const {
  const std::byte* place = stored(field);
  if (place == nullptr || base_of(*field) != reflection::Vector) return {};
  const std::byte* vector = follow(place);
  return {vector + 4, word_at(vector) * element_size_of(*field)};
}

std::string_view Table::type_name() const {
  if (table_ == nullptr) return {};
  const std::string_view name = type_->name()->string_view();
  return name.substr(name.rfind('.') + 1);
}

bool Table::has(const char* name) const { return stored(find(name)) != nullptr; }

std::int64_t Table::integer(const char* name) const {
  const reflection::Field* field = find(name);
  if (field == nullptr) return 0;
  const std::byte* place = stored(field);
  return place == nullptr ? field->default_integer() : flatbuffers::GetAnyValueI(base_of(*field), raw(place));
}

double Table::real(const char* name) const {
  const reflection::Field* field = find(name);
  if (field == nullptr) return 0;
  const std::byte* place = stored(field);
  return place == nullptr ? field->default_real() : flatbuffers::GetAnyValueF(base_of(*field), raw(place));
}

std::string_view Table::symbol(const char* name) const {
  const reflection::Field* field = find(name);
  if (field == nullptr || field->type()->index() < 0) return {};
  const reflection::EnumVal* member =
      schema_->enums()->Get(field->type()->index())->values()->LookupByKey(integer(name));
  return member == nullptr ? std::string_view() : member->name()->string_view();
}

std::string_view Table::text(const char* name) const {
  const std::byte* place = stored(find(name));
  return place == nullptr ? std::string_view() : text_at(follow(place));
}

Table Table::table(const char* name) const {
  const reflection::Field* field = find(name);
  if (field == nullptr) return {};
  const reflection::Object* type = table_type_of(*schema_, *field, table_);
  if (type == nullptr) return {};
  if (const std::byte* place = stored(field)) return {*schema_, *type, buffer_, follow(place)};
  if (base_of(*field) != reflection::Union) return {};
  return {*schema_, *type, buffer_, reinterpret_cast<const std::byte*>(&empty_table[4])};
}

std::uint32_t Table::count(const char* name) const {
  const std::byte* place = stored(find(name));
  return place == nullptr ? 0 : word_at(follow(place));
}

ByteVector Table::bytes(const char* name) const {
  const auto bytes = elements(find(name));
  if (bytes.empty()) return {};
  return {static_cast<std::uint64_t>(bytes.data() - buffer_), bytes};
}

std::vector<std::int64_t> Table::integers(const char* name) const {
  const reflection::Field* field = find(name);
  return read_each(field, elements(field), [&](const std::byte* item) {
    return flatbuffers::GetAnyValueI(field->type()->element(), raw(item));
  });
}

std::vector<double> Table::reals(const char* name) const {
  const reflection::Field* field = find(name);
  return read_each(field, elements(field), [&](const std::byte* item) {
    return flatbuffers::GetAnyValueF(field->type()->element(), raw(item));
  });
}

std::vector<std::string_view> Table::texts(const char* name) const {
  const reflection::Field* field = find(name);
  return read_each(field, elements(field), [](const std::byte* item) { return text_at(follow(item)); });
}

std::vector<Table> Table::tables(const char* name) const {
  const reflection::Field* field = find(name);
  return read_each(field, elements(field), [&](const std::byte* item) {
    return Table(*schema_, *table_type_of(*schema_, *field, table_), buffer_, follow(item));
  });
}

Literal Table::literal(const char* name) const {
  const reflection::Field* field = find(name);
  if (field == nullptr) return {};
  const BaseType base = base_of(*field);
  if (flatbuffers::IsInteger(base)) return wire_integer(*schema_, *field, integer(name));
  if (flatbuffers::IsFloat(base)) return real_literal(base, real(name));
  if (base == reflection::Obj || base == reflection::Union) {
    const Table child = table(name);
    return child ? Literal::of_map(child.attributes()) : Literal();
  }
  if (stored(field) == nullptr) return {};
  if (base == reflection::String) return Literal::of_string(text(name));

  const BaseType element = field->type()->element();
  if (element == reflection::UByte && field->type()->index() < 0) return Literal::of_bytes(elements(field));
  return Literal::of_list(read_each(field, elements(field), [&](const std::byte* item) {
    if (element == reflection::String) return Literal::of_string(text_at(follow(item)));
    if (flatbuffers::IsFloat(element)) return real_literal(element, flatbuffers::GetAnyValueF(element, raw(item)));
    if (element != reflection::Obj)
      return wire_integer(*schema_, *field, flatbuffers::GetAnyValueI(element, raw(item)));
    return Literal::of_map(
        Table(*schema_, *table_type_of(*schema_, *field, table_), buffer_, follow(item)).attributes());
  }));
}

Attributes Table::attributes(std::initializer_list<std::string_view> except) const {
  if (table_ == nullptr) return {};
  std::vector<const reflection::Field*> fields(type_->fields()->size());
  for (const reflection::Field* field : *type_->fields()) fields[field->id()] = field;
  Attributes attributes;
  for (const reflection::Field* field : fields) {
    if (field->deprecated() || std::ranges::find(except, field->name()->string_view()) != except.end()) continue;
    Literal value = literal(field->name()->c_str());
    if (value.kind == Literal::Kind::none) continue;
    attributes.push_back({field->name()->str(), std::move(value), stored(field) == nullptr});
  }
  return attributes;
}

}  // namespace tl::flatbuffer
