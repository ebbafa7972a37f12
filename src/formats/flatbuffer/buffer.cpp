#include "formats/flatbuffer/buffer.h"

#include <flatbuffers/idl.h>

#include <algorithm>

#include "catalog/wire_schema.h"
#include "core/error.h"
#include "core/limits.h"
#include "formats/flatbuffer/verify.h"

namespace tl::flatbuffer {
namespace {

constexpr std::uint64_t first_read_bytes = std::uint64_t{16} << 20U;
constexpr std::uint64_t read_growth = 8;

}  // namespace

std::string_view identifier_of(std::string_view head) { return head.size() < 8 ? "" : head.substr(4, 4); }

Buffer Buffer::read(std::string_view schema_name, const ByteSource& file) {
  const reflection::Schema& schema = wire_schema(schema_name);
  const std::uint64_t most = std::min(file.size(), limits::decoded_file_bytes);
  // Nothing says where a buffer ends, but only a start of the file that holds all of it verifies.
  for (std::uint64_t length = first_read_bytes;; length *= read_growth) {
    Bytes bytes = file.read(0, std::min(length, most));
    const std::string damage = find_damage(schema, bytes);
    if (damage.empty()) return {schema, std::move(bytes)};
    const bool starts_too_late = most < file.size() && flatbuffers::ReadScalar<std::uint32_t>(bytes.data()) >= most;
    if (length < most && !starts_too_late) continue;
    if (most == file.size()) fail_invalid(damage);
    fail_over_limit("the model is damaged, or does not end within the limit of ", byte_size_text(most));
  }
}

Buffer Buffer::parse_json(std::string_view schema_name, std::string_view text) {
  flatbuffers::IDLOptions options;
  options.allow_non_utf8 = true;
  options.no_warnings = true;
  flatbuffers::Parser parser(options);
  const auto schema = wire_schema_bytes(schema_name);
  parser.Deserialize(schema.data(), schema.size());
  if (!parser.ParseJson(std::string(text).c_str())) {
    fail_invalid("the JSON is cut off or does not fit its schema: line ", shortened(trim(parser.error_), 200),
                 parser.error_.contains("unknown ") ? " (letter case counts)" : "");
  }
  const auto built = std::as_bytes(std::span(parser.builder_.GetBufferPointer(), parser.builder_.GetSize()));
  // The parser lets a union's tag and member disagree.
  const std::string damage = find_damage(wire_schema(schema_name), built);
  if (!damage.empty()) fail_invalid(damage);
  return {wire_schema(schema_name), Bytes(built.begin(), built.end())};
}

Table Buffer::root() const {
  const auto* root = flatbuffers::GetRoot<flatbuffers::Table>(bytes_.data());
  return {*schema_, *schema_->root_table(), bytes_.data(), reinterpret_cast<const std::byte*>(root)};
}

}  // namespace tl::flatbuffer
