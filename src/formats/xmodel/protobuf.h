// Walks a protobuf message without trusting its wire types.
#pragma once

#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string_view>

namespace tl::xmodel {

using Reader = protozero::pbf_reader;

// For `switch (reader.tag_and_type())`: a field of another wire type than expected is skipped as unknown.
constexpr std::uint32_t nested(std::uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}
constexpr std::uint32_t varint(std::uint32_t field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}

inline Reader reader_of(std::string_view bytes) { return {bytes.data(), bytes.size()}; }

inline std::string_view take_bytes(Reader& reader) {
  const protozero::data_view view = reader.get_view();
  return {view.data(), view.size()};
}

// The last field of that number; empty if there is none.
inline std::string_view bytes_field(std::string_view message, std::uint32_t field) {
  std::string_view bytes;
  for (Reader reader = reader_of(message); reader.next(field, protozero::pbf_wire_type::length_delimited);) {
    bytes = take_bytes(reader);
  }
  return bytes;
}

}  // namespace tl::xmodel
