#include "formats/xmodel/attribute_value.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "formats/xmodel/protobuf.h"

namespace tl::xmodel {
namespace {

using protozero::pbf_wire_type;

// In the order of the fields for single values, which is also that of the fields for lists.
enum class Scalar : std::uint8_t { boolean, int32, uint32, int64, uint64, float32, float64, string, bytes };

constexpr std::uint32_t first_single_field = 4;
constexpr std::uint32_t first_list_field = 13;
constexpr std::uint32_t first_map_field = 22;
constexpr std::uint32_t first_map_of_lists_field = 28;
constexpr std::array mapped_scalars{Scalar::int32,  Scalar::uint32, Scalar::int64, Scalar::uint64,
                                    Scalar::string, Scalar::bytes,  Scalar::int32, Scalar::uint32,
                                    Scalar::int64,  Scalar::uint64, Scalar::string};

struct Layout {
  Scalar scalar;
  bool is_list = false;
  bool is_map = false;
};

std::optional<Layout> layout_of(std::uint32_t field) {
  if (field < first_single_field || field >= first_map_field + mapped_scalars.size()) return std::nullopt;
  if (field < first_list_field) return Layout{static_cast<Scalar>(field - first_single_field)};
  if (field < first_map_field) return Layout{static_cast<Scalar>(field - first_list_field), true};
  return Layout{mapped_scalars[field - first_map_field], field >= first_map_of_lists_field, true};
}

pbf_wire_type wire_type_of(Scalar scalar) {
  if (scalar < Scalar::float32) return pbf_wire_type::varint;
  if (scalar == Scalar::float32) return pbf_wire_type::fixed32;
  return scalar == Scalar::float64 ? pbf_wire_type::fixed64 : pbf_wire_type::length_delimited;
}

Literal number_of(Scalar scalar, std::uint64_t bits) {
  switch (scalar) {
    case Scalar::boolean: return Literal::of_boolean(bits != 0);
    case Scalar::int32: return Literal::of_integer(static_cast<std::int32_t>(bits));
    case Scalar::int64: return Literal::of_integer(static_cast<std::int64_t>(bits));
    case Scalar::float32: return Literal::of_float32(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case Scalar::float64: return Literal::of_float64(std::bit_cast<double>(bits));
    default: return Literal::of_unsigned(bits);
  }
}

Literal text_of(Scalar scalar, std::string_view payload) {
  if (scalar == Scalar::string) return Literal::of_string(payload);
  return Literal::of_bytes(std::as_bytes(std::span(bytes_field(payload, 1))));
}

// The reader is at a field of the scalar's wire type.
Literal take_scalar(Reader& reader, Scalar scalar) {
  switch (wire_type_of(scalar)) {
    case pbf_wire_type::varint: return number_of(scalar, reader.get_uint64());
    case pbf_wire_type::fixed32: return number_of(scalar, reader.get_fixed32());
    case pbf_wire_type::fixed64: return number_of(scalar, reader.get_fixed64());
    default: return text_of(scalar, take_bytes(reader));
  }
}

void take_packed(Reader& reader, Scalar scalar, std::vector<Literal>& items) {
  const auto take_all = [&](const auto& numbers) {
    for (const auto bits : numbers) items.push_back(number_of(scalar, bits));
  };
  switch (wire_type_of(scalar)) {
    case pbf_wire_type::fixed32: return take_all(reader.get_packed_fixed32());
    case pbf_wire_type::fixed64: return take_all(reader.get_packed_fixed64());
    default: return take_all(reader.get_packed_uint64());
  }
}

Literal list_of(std::string_view wrapper, Scalar scalar) {
  std::vector<Literal> items;
  for (Reader reader = reader_of(wrapper); reader.next(1);) {
    if (reader.wire_type() == wire_type_of(scalar)) {
      items.push_back(take_scalar(reader, scalar));
    } else if (reader.wire_type() == pbf_wire_type::length_delimited) {
      take_packed(reader, scalar, items);
    } else {
      reader.skip();
    }
  }
  return Literal::of_list(std::move(items));
}

Literal mapped_value(std::string_view entry, Layout layout) {
  if (layout.is_list) return list_of(bytes_field(entry, 2), layout.scalar);
  if (layout.scalar >= Scalar::string) return text_of(layout.scalar, bytes_field(entry, 2));
  Reader reader = reader_of(entry);
  return number_of(layout.scalar, reader.next(2, pbf_wire_type::varint) ? reader.get_uint64() : 0);
}

Literal map_of(std::string_view wrapper, Layout layout) {
  Attributes fields;
  for (Reader reader = reader_of(wrapper); reader.next(1, pbf_wire_type::length_delimited);) {
    const std::string_view entry = take_bytes(reader);
    fields.push_back({std::string(bytes_field(entry, 1)), mapped_value(entry, layout)});
  }
  sort_by_name(fields);
  return Literal::of_map(std::move(fields));
}

}  // namespace

AttributeValue parse_attribute_value(std::string_view message) {
  AttributeValue value;
  for (Reader reader = reader_of(message); reader.next();) {
    const std::uint32_t field = reader.tag();
    const std::optional<Layout> layout = layout_of(field);
    const bool is_wrapped = layout && (layout->is_list || layout->is_map);
    if (!layout ||
        reader.wire_type() != (is_wrapped ? pbf_wire_type::length_delimited : wire_type_of(layout->scalar))) {
      reader.skip();
    } else if (layout->is_map) {
      value = {map_of(take_bytes(reader), *layout), field};
    } else {
      value = {is_wrapped ? list_of(take_bytes(reader), layout->scalar) : take_scalar(reader, layout->scalar), field};
    }
  }
  return value;
}

AttributeType type_of_field(std::uint32_t field) {
  using enum ElementKind;
  constexpr std::array elements{boolean, integer, integer, integer, integer, real, real, string, bytes};
  const std::optional<Layout> layout = layout_of(field);
  if (!layout) return {};
  if (layout->is_map) return {map};
  return {elements[std::to_underlying(layout->scalar)], layout->is_list ? 1 : 0};
}

void sort_by_name(Attributes& attributes) { std::ranges::sort(attributes, {}, &Attribute::name); }

}  // namespace tl::xmodel
