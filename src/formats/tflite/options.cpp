#include "formats/tflite/options.h"

#include <flatbuffers/flexbuffers.h>
#include <flatbuffers/reflection.h>

#include <utility>

#include "catalog/wire_schema.h"
#include "core/limits.h"
#include "formats/byte_reader.h"

namespace tl::tflite {
namespace {

using flatbuffer::Table;

// Accelerators keep their compiled code here. It is shown as bytes, of which only the first are kept.
constexpr std::uint64_t most_option_bytes = std::uint64_t{64} << 20U;

Literal text_or_bytes(std::string_view text) {
  return printable(text) == text ? Literal::of_string(text) : Literal::of_bytes(std::as_bytes(std::span(text)));
}

// Entries may share their content, so a small buffer can describe a huge value. Each step spends from a budget.
class FlexReader {
 public:
  explicit FlexReader(std::size_t size) : budget_(std::uint64_t{size} * limits::nesting) {}

  Literal read(flexbuffers::Reference value, std::uint32_t depth = 0) {
    if (depth > limits::nesting) fail_over_limit("they are nested more than ", limits::nesting, " deep");
    spend(limits::nesting / 2);
    if (value.IsBool()) return Literal::of_boolean(value.AsBool());
    if (value.IsInt()) return Literal::of_integer(value.AsInt64());
    if (value.IsUInt()) return Literal::of_unsigned(value.AsUInt64());
    if (value.IsFloat()) {
      const double real = value.AsDouble();
      return value.AsFloat() == real ? Literal::of_float32(value.AsFloat()) : Literal::of_float64(real);
    }
    if (value.IsString() || value.IsKey()) return text_or_bytes(text_of(value));
    if (value.IsBlob())
      return Literal::of_bytes(std::as_bytes(std::span(value.AsBlob().data(), value.AsBlob().size())));
    if (value.IsMap()) return map_of(value.AsMap(), depth);
    if (value.IsVector()) return list_of(value.AsVector(), depth);
    if (value.IsTypedVector()) return list_of(value.AsTypedVector(), depth);
    return value.IsFixedTypedVector() ? list_of(value.AsFixedTypedVector(), depth) : Literal();
  }

 private:
  void spend(std::uint64_t amount) {
    if (amount > budget_) fail_over_limit("they repeat their content too often");
    budget_ -= amount;
  }

  std::string_view text_of(flexbuffers::Reference value) {
    const std::string_view text =
        value.IsKey() ? value.AsKey() : std::string_view(value.AsString().c_str(), value.AsString().size());
    spend(text.size());
    return text;
  }

  template <class Vector>
  Literal list_of(const Vector& vector, std::uint32_t depth) {
    std::vector<Literal> items;
    for (std::size_t i = 0; i < vector.size(); ++i) items.push_back(read(vector[i], depth + 1));
    return Literal::of_list(std::move(items));
  }

  Literal map_of(const flexbuffers::Map& map, std::uint32_t depth) {
    Attributes fields;
    for (std::size_t i = 0; i < std::min(map.size(), map.Keys().size()); ++i) {
      fields.push_back({std::string(text_of(map.Keys()[i])), read(map.Values()[i], depth + 1)});
    }
    return Literal::of_map(std::move(fields));
  }

  std::uint64_t budget_;
};

// Nothing says whether the bytes are FlexBuffers: the field that should always claims so.
Literal flexible_value_of(std::span<const std::byte> stored) {
  const Bytes aligned(stored.begin(), stored.end());
  const auto* data = reinterpret_cast<const std::uint8_t*>(aligned.data());
  std::vector<std::uint8_t> visited;
  if (!flexbuffers::VerifyBuffer(data, aligned.size(), &visited)) return Literal::of_bytes(stored);
  const flexbuffers::Reference root = flexbuffers::GetRoot(data, aligned.size());
  return root.IsAnyVector() ? FlexReader(aligned.size()).read(root) : Literal::of_bytes(stored);
}

// MediaPipe stores the runtime's C struct.
Attributes transposed_convolution_options(std::span<const std::byte> bytes) {
  ByteReader reader(bytes);
  const auto padding = reader.take<std::int32_t>();
  const Literal named = Literal::of_symbol(padding == 1 ? "SAME" : "VALID", padding);
  Attributes attributes{{"padding", padding == 1 || padding == 2 ? named : Literal::of_integer(padding)}};
  for (const char* name : {"stride_w", "stride_h"}) {
    attributes.push_back({name, Literal::of_integer(reader.take<std::int32_t>())});
  }
  return attributes;
}

}  // namespace

std::string builtin_name(std::int64_t code) {
  const reflection::Enum* operators = wire_schema("tflite").enums()->LookupByKey("tflite.BuiltinOperator");
  const reflection::EnumVal* member = operators->values()->LookupByKey(code);
  return member != nullptr ? member->name()->str() : concat("BUILTIN_", code);
}

Attributes builtin_options_of(const Table& op) {
  const Table options = op.table(op.integer("builtin_options_type") != 0 ? "builtin_options" : "builtin_options_2");
  Attributes attributes = options.attributes();
  for (Attribute& attribute : attributes) {
    if (attribute.name == "composite_attributes")
      attribute.value = flexible_value_of(options.bytes("composite_attributes").bytes);
  }
  return attributes;
}

Attributes custom_options_of(const Table& op, std::string_view type, Storage& storage) {
  Constant place = place_of(op.bytes("custom_options"), op.integer("large_custom_options_offset"),
                            op.integer("large_custom_options_size"));
  const std::uint64_t length = place.length;
  if (length == 0) return {};
  // Writers may share short ones among operators.
  constexpr std::uint64_t usual_option_bytes = 4096;
  if (length > most_option_bytes || (length > usual_option_bytes && !storage.take_option_bytes(length)))
    place.length = Literal::kept_bytes;
  const Bytes bytes = storage.read(place);
  if (type == "Convolution2DTransposeBias") return transposed_convolution_options(bytes);
  Literal options = place.length == length ? flexible_value_of(bytes) : Literal::of_bytes(bytes);
  if (options.kind == Literal::Kind::map) return std::move(options.fields);
  if (options.kind == Literal::Kind::bytes) options.integer = static_cast<std::int64_t>(length);
  return {{"custom_options", std::move(options)}};
}

}  // namespace tl::tflite
