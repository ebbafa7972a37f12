// Attribute values of every format, in one form.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tl {

struct Attribute;
using Attributes = std::vector<Attribute>;

struct Literal {
  enum class Kind : std::uint8_t {
    none,
    boolean,           // `integer` is 0 or 1.
    integer,           //
    unsigned_integer,  // Above the range of int64; `integer` holds its bits.
    float32,           // `real`, shown with the digits of a float.
    float64,           //
    string,            //
    symbol,            // An enum member: `text` is its name, `integer` its number on the wire.
    bytes,             // `integer` is the length, `text` the first `kept_bytes` of them.
    graph,             // `integer` is an index into the model's graphs, `text` that graph's name.
    list,              // `items`
    map,               // `fields`, in the file's order.
  };
  static constexpr std::size_t kept_bytes = 256;

  Kind kind = Kind::none;
  std::int64_t integer = 0;
  double real = 0;
  std::string text;
  std::vector<Literal> items;
  Attributes fields;

  static Literal of_boolean(bool value);
  static Literal of_integer(std::int64_t value);
  static Literal of_unsigned(std::uint64_t value);
  static Literal of_float32(float value);
  static Literal of_float64(double value);
  static Literal of_string(std::string_view value);
  static Literal of_symbol(std::string_view name, std::int64_t number = 0);
  static Literal of_bytes(std::span<const std::byte> value);
  static Literal of_graph(std::uint32_t index, std::string_view name);
  static Literal of_list(std::vector<Literal> items);
  static Literal of_integers(std::span<const std::int64_t> values);
  static Literal of_map(Attributes fields);

  bool is_real() const { return kind == Kind::float32 || kind == Kind::float64; }
  bool operator==(const Literal& other) const;
};

struct Attribute {
  std::string name;
  Literal value;
  bool is_default = false;  // The file does not store it; this is what its schema or catalog says it then means.

  bool operator==(const Attribute&) const = default;
};

// Null if there is none of that name.
const Literal* find_attribute(const Attributes& attributes, std::string_view name);

// On one line: "2, 2", "RELU6", "[1, 2], [3, 4]", "{min: 0, max: 6}". Not yet printable().
std::string literal_text(const Literal& literal);

// The compact form in which a Model keeps attributes.
std::string pack_attributes(const Attributes& attributes);
Attributes unpack_attributes(std::string_view packed);

}  // namespace tl
