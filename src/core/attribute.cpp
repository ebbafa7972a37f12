#include "core/attribute.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/text.h"

namespace tl {
namespace {

using Kind = Literal::Kind;

std::string nested_text(const Literal& literal) {
  return literal.kind == Kind::list && !literal.items.empty() ? concat("[", literal_text(literal), "]")
                                                              : literal_text(literal);
}

}  // namespace

Literal Literal::of_boolean(bool value) { return {.kind = Kind::boolean, .integer = value ? 1 : 0}; }
Literal Literal::of_integer(std::int64_t value) { return {.kind = Kind::integer, .integer = value}; }
Literal Literal::of_float32(float value) { return {.kind = Kind::float32, .real = value}; }
Literal Literal::of_float64(double value) { return {.kind = Kind::float64, .real = value}; }
Literal Literal::of_string(std::string_view value) { return {.kind = Kind::string, .text = std::string(value)}; }
Literal Literal::of_list(std::vector<Literal> items) { return {.kind = Kind::list, .items = std::move(items)}; }
Literal Literal::of_map(Attributes fields) { return {.kind = Kind::map, .fields = std::move(fields)}; }

Literal Literal::of_unsigned(std::uint64_t value) {
  return {.kind = std::in_range<std::int64_t>(value) ? Kind::integer : Kind::unsigned_integer,
          .integer = static_cast<std::int64_t>(value)};
}

Literal Literal::of_symbol(std::string_view name, std::int64_t number) {
  return {.kind = Kind::symbol, .integer = number, .text = std::string(name)};
}

Literal Literal::of_bytes(std::span<const std::byte> value) {
  return {.kind = Kind::bytes,
          .integer = static_cast<std::int64_t>(value.size()),
          .text = std::string(as_text(value).substr(0, kept_bytes))};
}

Literal Literal::of_graph(std::uint32_t index, std::string_view name) {
  return {.kind = Kind::graph, .integer = index, .text = std::string(name)};
}

Literal Literal::of_integers(std::span<const std::int64_t> values) {
  Literal list{.kind = Kind::list};
  list.items.reserve(values.size());
  for (const std::int64_t value : values) list.items.push_back(of_integer(value));
  return list;
}

bool Literal::operator==(const Literal& other) const {
  // By bits, so that a NaN attribute equals itself.
  return kind == other.kind && integer == other.integer &&
         std::bit_cast<std::uint64_t>(real) == std::bit_cast<std::uint64_t>(other.real) && text == other.text &&
         items == other.items && fields == other.fields;
}

const Literal* find_attribute(const Attributes& attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &found->value;
}

std::string literal_text(const Literal& literal) {
  std::vector<std::string> parts;
  switch (literal.kind) {
    case Kind::none: return "none";
    case Kind::boolean: return literal.integer != 0 ? "true" : "false";
    case Kind::integer: return concat(literal.integer);
    case Kind::unsigned_integer: return concat(static_cast<std::uint64_t>(literal.integer));
    case Kind::float32: return number_text(static_cast<float>(literal.real));
    case Kind::float64: return number_text(literal.real);
    case Kind::string:
    case Kind::symbol:
    case Kind::graph: return literal.text;
    case Kind::bytes: return counted(static_cast<std::uint64_t>(literal.integer), "byte");
    case Kind::list:
      for (const Literal& item : literal.items) parts.push_back(nested_text(item));
      return parts.empty() ? "[]" : join(parts, ", ");
    case Kind::map:
      for (const Attribute& field : literal.fields) parts.push_back(concat(field.name, ": ", nested_text(field.value)));
      return concat("{", join(parts, ", "), "}");
  }
  std::unreachable();
}

}  // namespace tl
