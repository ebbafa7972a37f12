#include "formats/openvino/literals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/error.h"
#include "core/limits.h"

namespace tl::openvino {
namespace {

std::optional<Literal> boolean_word(std::string_view text) {
  if (equal_ignoring_case(text, "true")) return Literal::of_boolean(true);
  if (equal_ignoring_case(text, "false")) return Literal::of_boolean(false);
  return std::nullopt;
}

// A size_t of -1, which stands for "all", is written out as 2^64 - 1.
std::optional<Literal> unsigned_literal(std::string_view text) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return Literal::of_unsigned(value);
}

// Writers print a float with the digits of a double: 0.44999998807907104 is the float 0.45.
std::optional<Literal> real_literal(std::string_view text) {
  const std::optional<double> value = parse_real(text);
  if (!value) return std::nullopt;
  const bool is_float = std::abs(*value) <= std::numeric_limits<float>::max() && static_cast<float>(*value) == *value;
  return is_float ? Literal::of_float32(static_cast<float>(*value)) : Literal::of_float64(*value);
}

// As some locales write it. "1,234" is left as it is, since in others that is over a thousand.
std::string with_decimal_point(std::string_view text) {
  std::string number(text);
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return number;
  const bool may_be_grouped = text.size() - comma == 4 && parse_integer(text.substr(0, comma)) != 0;
  if (!may_be_grouped) number[comma] = '.';
  return number;
}

std::optional<Literal> guessed_number(std::string_view text) {
  // Words such as "nan" and "0x10" are more likely names.
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
  if (const auto whole = parse_whole(text)) return Literal::of_integer(*whole);
  if (auto large = unsigned_literal(text)) return large;
  return real_literal(text);
}

std::optional<Literal> element_literal(std::string_view text, ElementKind kind) {
  switch (kind) {
    case ElementKind::boolean:
      return text == "0" || text == "1" ? Literal::of_boolean(text == "1") : boolean_word(text);
    case ElementKind::integer: {
      const std::optional<std::int64_t> whole = parse_whole(text);
      return whole ? Literal::of_integer(*whole) : unsigned_literal(text);
    }
    case ElementKind::real: return real_literal(with_decimal_point(text));
    case ElementKind::symbol: return Literal::of_symbol(text);
    case ElementKind::any: return guessed_literal(text);
    default: return Literal::of_string(text);
  }
}

template <class ReadItem>
std::optional<Literal> list_literal(std::string_view text, ReadItem read_item, char separator = ',') {
  std::vector<Literal> items;
  text = trim(text);
  if (text.ends_with(separator)) text.remove_suffix(1);
  for (const std::string_view piece : split(text, separator)) {
    if (separator == ' ' && piece.empty()) continue;
    std::optional<Literal> item = read_item(piece);
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return Literal::of_list(std::move(items));
}

Literal typed_literal(std::string_view text, AttributeType type) {
  if (type.list_depth == 0 && type.element == ElementKind::string) return Literal::of_string(text);
  const auto read_item = [&](std::string_view piece) { return element_literal(piece, type.element); };
  const bool has_numbers = type.element == ElementKind::integer || type.element == ElementKind::real;
  const char separator = has_numbers && text.contains(';') ? ';' : has_numbers && !text.contains(',') ? ' ' : ',';
  std::optional<Literal> literal =
      type.list_depth == 0 ? read_item(trim(text)) : list_literal(text, read_item, separator);
  return literal ? std::move(*literal) : Literal::of_string(text);
}

// The oldest Crop layers have one child for each axis, where later ones have lists.
void append_rows(pugi::xml_node data, Attributes& attributes) {
  for (const char* column : {"axis", "offset", "dim"}) {
    if (!data.first_child().attribute(column)) continue;
    std::vector<Literal> items;
    for (const pugi::xml_node row : data.children()) items.push_back(guessed_literal(row.attribute(column).value()));
    attributes.push_back({column, Literal::of_list(std::move(items))});
  }
}

void append_defaults(const OperatorDefinition& definition, int version, Attributes& attributes) {
  for (const AttributeDefinition& wanted : definition.attributes) {
    if (!wanted.default_value || !wanted.versions.contains(version)) continue;
    const auto is_stored = [&](const std::string& name) { return find_attribute(attributes, name) != nullptr; };
    if (is_stored(wanted.name) || std::ranges::any_of(wanted.aliases, is_stored)) continue;
    attributes.push_back({wanted.name, *wanted.default_value, true});
  }
}

// These elements carry their key in an attribute, which lets it be any text.
bool is_keyed_by_name(pugi::xml_node element) {
  const std::string_view tag = element.name();
  return (tag == "attribute" || tag == "info" || tag == "user_data") && !element.attribute("name").empty();
}

std::string key_of(pugi::xml_node element) {
  if (is_keyed_by_name(element)) return element.attribute("name").value();
  const std::string_view tag = element.name();
  return std::string(tag.substr(tag.starts_with(numeric_key_mark) ? numeric_key_mark.size() : 0));
}

Literal information_at(pugi::xml_node element, std::uint32_t depth) {
  if (depth > limits::nesting) fail_over_limit("the metadata is nested more than ", limits::nesting, " deep");
  const bool is_keyed = is_keyed_by_name(element);
  Attributes fields;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view name = attribute.name();
    if (is_keyed && (name == "name" || name == "version")) continue;
    fields.push_back({std::string(name), Literal::of_string(attribute.value())});
  }
  if (const std::string_view text = trim(element.text().get()); !text.empty()) {
    fields.push_back({"value", Literal::of_string(text)});
  }
  const bool is_leaf = fields.size() == 1 && (is_keyed || fields[0].name == "value");
  for (const pugi::xml_node child : element.children()) {
    if (child.type() != pugi::node_element) continue;
    fields.push_back({key_of(child), information_at(child, depth + 1)});
  }
  if (is_leaf && fields.size() == 1) return fields[0].value;
  // A marker such as `decompression` says all by being there.
  if (fields.empty() && is_keyed) return Literal::of_boolean(true);
  return Literal::of_map(std::move(fields));
}

std::int64_t parse_dim(std::string_view text) {
  if (const auto size = parse_whole(text); size && *size >= unknown_dim) return *size;
  text = trim(text);
  if (text == "?") return unknown_dim;
  const std::size_t dots = text.find("..");
  if (dots != std::string_view::npos) {
    const std::string_view low = text.substr(0, dots);
    const std::string_view high = text.substr(dots + 2);
    const auto is_bound = [](std::string_view bound) { return bound.empty() || bound == "?" || parse_integer(bound); };
    if (is_bound(low) && is_bound(high)) return low == high ? parse_integer(low).value_or(unknown_dim) : unknown_dim;
  }
  fail_invalid("\"", shortened(text, 40), "\" is not a dimension");
}

}  // namespace

std::optional<std::int64_t> parse_whole(std::string_view text) {
  if (const auto whole = parse_integer(text)) return whole;
  const std::optional<double> real = parse_real(text);
  if (real && std::abs(*real) < 0x1p53 && std::trunc(*real) == *real) return static_cast<std::int64_t>(*real);
  return std::nullopt;
}

Literal guessed_literal(std::string_view text) {
  std::optional<Literal> literal = text.contains(',') ? list_literal(text, guessed_number) : guessed_number(trim(text));
  if (!literal) literal = boolean_word(text);
  return literal ? std::move(*literal) : Literal::of_string(text);
}

Attributes guessed_attributes(pugi::xml_node element) { return layer_attributes(element, nullptr, 0); }

Attributes layer_attributes(pugi::xml_node data, const OperatorDefinition* definition, int version) {
  Attributes attributes;
  for (const pugi::xml_attribute attribute : data.attributes()) {
    const AttributeDefinition* wanted =
        definition != nullptr ? definition->find_attribute(attribute.name(), version) : nullptr;
    attributes.push_back({attribute.name(), wanted != nullptr ? typed_literal(attribute.value(), wanted->type)
                                                              : guessed_literal(attribute.value())});
  }
  if (definition != nullptr) {
    if (definition->name == "Crop") append_rows(data, attributes);
    append_defaults(*definition, version, attributes);
  }
  return attributes;
}

Literal information_in(pugi::xml_node element) { return information_at(element, 0); }

std::optional<Shape> parse_shape(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[') && text.ends_with(']')) text = trim(text.substr(1, text.size() - 2));
  if (text == "...") return std::nullopt;
  Shape shape;
  for (const std::string_view dim : split(text, ',')) shape.push_back(parse_dim(dim));
  return shape;
}

Shape least_sizes(std::string_view text) {
  Shape sizes;
  for (const std::string_view dim : split(text, ',')) {
    const std::size_t first = std::min(dim.find_first_not_of("[ "), dim.size());
    const std::string_view digits = dim.substr(first, dim.find_first_not_of("0123456789", first) - first);
    sizes.push_back(parse_integer(digits).value_or(0));
  }
  return sizes;
}

Shape dims_of(pugi::xml_node port) {
  Shape shape;
  shape.reserve(4);
  for (const pugi::xml_node dim : port.children("dim")) shape.push_back(parse_dim(dim.text().get()));
  return shape;
}

std::vector<std::string> tensor_names(std::string_view text) {
  std::vector<std::string> names;
  bool continues = false;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find(','));
    const bool is_escaped = piece.size() < text.size() && piece.ends_with('\\');
    if (!continues) names.emplace_back();
    names.back() += piece;
    if (is_escaped) names.back().back() = ',';
    continues = is_escaped;
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  std::erase(names, "");
  return names;
}

}  // namespace tl::openvino
