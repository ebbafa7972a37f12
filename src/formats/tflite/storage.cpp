#include "formats/tflite/storage.h"

#include "core/text.h"

namespace tl::tflite {

bool Storage::take_option_bytes(std::uint64_t count) {
  option_bytes_ += count;
  return option_bytes_ <= document_.sources.front()->size();
}

Constant place_of(flatbuffer::ByteVector vector, std::int64_t offset, std::int64_t size) {
  if (static_cast<std::uint64_t>(offset) <= 1) return {.offset = vector.offset, .length = vector.bytes.size()};
  return {.offset = static_cast<std::uint64_t>(offset), .length = static_cast<std::uint64_t>(size)};
}

Storage::Storage(const flatbuffer::Table& root, const FindFile& find_file, Document& document)
    : find_file_(find_file),
      document_(document),
      buffers_(root.tables("buffers")),
      groups_(root.tables("external_buffer_groups")) {
  for (const flatbuffer::Table& entry : root.tables("external_buffers")) {
    external_buffers_.emplace(entry.integer("id"), entry);
  }
}

std::optional<Constant> Storage::buffer(std::int64_t index) const {
  // Buffer 0 stands for none, also in a file that lists no buffers.
  if (index >= std::ssize(buffers_)) return index == 0 ? std::optional(Constant{}) : std::nullopt;
  const flatbuffer::Table& entry = buffers_[static_cast<std::size_t>(index)];
  return place_of(entry.bytes("data"), entry.integer("offset"), entry.integer("size"));
}

std::optional<Constant> Storage::external_buffer(std::int64_t id) {
  const auto found = external_buffers_.find(id);
  if (found == external_buffers_.end()) return std::nullopt;
  const flatbuffer::Table& entry = found->second;
  if (entry.integer("group") >= std::ssize(groups_)) return std::nullopt;

  // A model may name a file beside itself, and no other.
  const std::string_view name = file_name_of(groups_[static_cast<std::size_t>(entry.integer("group"))].text("name"));
  const auto [source, is_new] = sources_.try_emplace(std::string(name));
  if (is_new) source->second = document_.add_source(name, name.empty() ? Source() : find_file_(concat("./", name)));
  return Constant{.offset = static_cast<std::uint64_t>(entry.integer("offset")),
                  .length = static_cast<std::uint64_t>(entry.integer("length")),
                  .source = source->second};
}

}  // namespace tl::tflite
