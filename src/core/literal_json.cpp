#include "core/literal_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/limits.h"

namespace tl {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Literal::Kind;

Literal literal_at_depth(const Json& json, std::uint32_t depth) {
  if (depth > limits::nesting) fail_over_limit("the JSON is nested more than ", limits::nesting, " deep");
  if (json.is_boolean()) return Literal::of_boolean(json.get<bool>());
  if (json.is_number_unsigned()) return Literal::of_unsigned(json.get<std::uint64_t>());
  if (json.is_number_integer()) return Literal::of_integer(json.get<std::int64_t>());
  if (json.is_number_float()) return Literal::of_float64(json.get<double>());
  if (json.is_string()) return Literal::of_string(json.get_ref<const std::string&>());
  Literal result;
  if (json.is_array()) {
    result.kind = Kind::list;
    for (const Json& item : json) result.items.push_back(literal_at_depth(item, depth + 1));
  } else if (json.is_object()) {
    result.kind = Kind::map;
    for (const auto& [key, item] : json.items()) result.fields.push_back({key, literal_at_depth(item, depth + 1)});
  }
  return result;
}

std::string hex_of(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : bytes) hex += {digits[byte >> 4U], digits[byte & 15U]};
  return hex;
}

Json json_of(const Literal& literal) {
  constexpr std::int64_t largest_exact = std::int64_t{1} << 53;
  Json json;
  switch (literal.kind) {
    case Kind::none: return json;
    case Kind::boolean: return literal.integer != 0;
    case Kind::integer:
      if (literal.integer < -largest_exact || literal.integer > largest_exact) break;
      return literal.integer;
    case Kind::float32:
    case Kind::float64:
      if (!std::isfinite(literal.real)) break;
      // Through text, so that a float's 0.1 is not written as 0.10000000149011612.
      return literal.kind == Kind::float32 ? parse_real(literal_text(literal)).value_or(literal.real) : literal.real;
    case Kind::bytes:
      json["length"] = literal.integer;
      json["hex"] = hex_of(literal.text);
      return json;
    case Kind::list:
      json = Json::array();
      for (const Literal& item : literal.items) json.push_back(json_of(item));
      return json;
    case Kind::map:
      json = Json::object();
      for (const Attribute& field : literal.fields) json[field.name] = json_of(field.value);
      return json;
    default: break;
  }
  return literal_text(literal);
}

}  // namespace

Literal parse_json(std::string_view text) {
  try {
    return literal_at_depth(Json::parse(text, nullptr, true, true), 0);
  } catch (const Json::exception& error) {
    const std::string_view account = error.what();
    fail_invalid("not valid JSON: ", shortened(account.substr(account.find("] ") + 2), 300));
  }
}

std::string json_text(const Literal& literal, int indent) {
  // ASCII only: C1 control characters, which terminals obey, would otherwise go out as they are.
  return json_of(literal).dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace tl
