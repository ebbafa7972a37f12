// This form never leaves the program and is never stored, so it is read without checks.
#include <bit>

#include "core/attribute.h"

namespace tl {
namespace {

// Which members of a Literal follow its kind.
enum Present : std::uint8_t { has_integer = 1, has_real = 2, has_text = 4, has_items = 8, has_fields = 16 };

struct Packer {
  std::string packed;

  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) packed += static_cast<char>(value | 0x80U);
    packed += static_cast<char>(value);
  }

  void text(std::string_view value) {
    number(value.size());
    packed += value;
  }

  void literal(const Literal& value) {
    // Swapped, the many zero bits at the end of a typical real cost nothing.
    const std::uint64_t real = std::byteswap(std::bit_cast<std::uint64_t>(value.real));
    number(static_cast<std::uint64_t>(value.kind));
    number((value.integer != 0 ? has_integer : 0U) | (real != 0 ? has_real : 0U) |
           (value.text.empty() ? 0U : has_text) | (value.items.empty() ? 0U : has_items) |
           (value.fields.empty() ? 0U : has_fields));
    if (value.integer != 0) number(static_cast<std::uint64_t>(value.integer));
    if (real != 0) number(real);
    if (!value.text.empty()) text(value.text);
    if (!value.items.empty()) number(value.items.size());
    for (const Literal& item : value.items) literal(item);
    if (!value.fields.empty()) attributes(value.fields);
  }

  void attributes(const Attributes& values) {
    number(values.size());
    for (const Attribute& attribute : values) {
      text(attribute.name);
      number(attribute.is_default ? 1 : 0);
      literal(attribute.value);
    }
  }
};

struct Unpacker {
  std::string_view rest;

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(rest.front());
      rest.remove_prefix(1);
      value |= static_cast<std::uint64_t>(byte & 0x7FU) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::size_t count() { return static_cast<std::size_t>(number()); }

  std::string text() {
    const std::size_t size = count();
    std::string value(rest.substr(0, size));
    rest.remove_prefix(size);
    return value;
  }

  Literal literal() {
    Literal value{.kind = static_cast<Literal::Kind>(number())};
    const std::uint64_t present = number();
    if ((present & has_integer) != 0) value.integer = static_cast<std::int64_t>(number());
    if ((present & has_real) != 0) value.real = std::bit_cast<double>(std::byteswap(number()));
    if ((present & has_text) != 0) value.text = text();
    if ((present & has_items) != 0) value.items.resize(count());
    for (Literal& item : value.items) item = literal();
    if ((present & has_fields) != 0) value.fields = attributes();
    return value;
  }

  Attributes attributes() {
    Attributes values(count());
    for (Attribute& attribute : values) {
      attribute.name = text();
      attribute.is_default = number() != 0;
      attribute.value = literal();
    }
    return values;
  }
};

}  // namespace

std::string pack_attributes(const Attributes& attributes) {
  Packer packer;
  if (!attributes.empty()) packer.attributes(attributes);
  return std::move(packer.packed);
}

Attributes unpack_attributes(std::string_view packed) {
  return packed.empty() ? Attributes() : Unpacker{packed}.attributes();
}

}  // namespace tl
