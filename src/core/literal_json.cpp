#include "core/literal_json.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "core/limits.h"

namespace tl {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Literal::Kind;

// One field for each name: the last that has it, in the place of the first. The library's own ordered object would
// search all earlier keys for each key.
std::vector<std::size_t> distinct_fields(const Attributes& fields) {
  std::vector<std::size_t> chosen;
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const auto [place, is_new] = places.try_emplace(fields[index].name, chosen.size());
    if (is_new) chosen.emplace_back();
    chosen[place->second] = index;
  }
  return chosen;
}

// Takes the parser's events, so that nesting is refused as it is met and the text becomes only one tree.
class LiteralBuilder {
 public:
  Literal result() && { return std::move(open_.front().items.front()); }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(Literal::of_boolean(value)); }
  bool number_integer(std::int64_t value) { return add(Literal::of_integer(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Literal::of_unsigned(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add(Literal::of_float64(value)); }
  bool string(std::string& value) { return add(Literal::of_string(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_array(std::size_t /*count*/) { return start(Kind::list); }
  bool start_object(std::size_t /*count*/) { return start(Kind::map); }
  bool end_array() { return end(); }

  bool key(std::string& name) {
    open_.back().fields.push_back({name});
    return true;
  }

  bool end_object() {
    Attributes& fields = open_.back().fields;
    const std::vector<std::size_t> chosen = distinct_fields(fields);
    if (chosen.size() < fields.size()) {
      Attributes all = std::exchange(fields, {});
      for (const std::size_t index : chosen) fields.push_back(std::move(all[index]));
    }
    return end();
  }

  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) {
    const std::string_view account = error.what();
    fail_invalid("not valid JSON: ", shortened(account.substr(account.find("] ") + 2), 300));
  }

 private:
  bool add(Literal value) {
    Literal& parent = open_.back();
    (parent.kind == Kind::map ? parent.fields.back().value : parent.items.emplace_back()) = std::move(value);
    return true;
  }

  bool start(Kind kind) {
    if (open_.size() > limits::nesting) fail_over_limit("the JSON is nested more than ", limits::nesting, " deep");
    open_.push_back({.kind = kind});
    return true;
  }

  bool end() {
    Literal closed = std::move(open_.back());
    open_.pop_back();
    return add(std::move(closed));
  }

  // The first only receives the whole.
  std::vector<Literal> open_ = std::vector<Literal>(1);
};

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
    case Kind::map: {
      Json::object_t object;
      object.reserve(literal.fields.size());
      for (const std::size_t index : distinct_fields(literal.fields)) {
        object.emplace_back(literal.fields[index].name, json_of(literal.fields[index].value));
      }
      return object;
    }
    default: break;
  }
  return literal_text(literal);
}

}  // namespace

Literal parse_json(std::string_view text) {
  LiteralBuilder builder;
  // Inlined, the call leaves the library's readers of CBOR and the like out of the download.
  [[clang::always_inline]] Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
  return std::move(builder).result();
}

std::string json_text(const Literal& literal, int indent) {
  // ASCII only: C1 control characters, which terminals obey, would otherwise go out as they are.
  return json_of(literal).dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace tl
