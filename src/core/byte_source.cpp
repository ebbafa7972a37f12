#include "core/byte_source.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/limits.h"

namespace tl {
namespace {

class MemorySource final : public ByteSource {
 public:
  MemorySource(std::string name, Bytes bytes) : ByteSource(std::move(name), bytes.size()), bytes_(std::move(bytes)) {}

 protected:
  void read_into(std::uint64_t offset, std::span<std::byte> destination) const override {
    std::copy_n(bytes_.data() + offset, destination.size(), destination.data());
  }

 private:
  Bytes bytes_;
};

}  // namespace

Bytes ByteSource::read(std::uint64_t offset, std::uint64_t length) const {
  if (!contains(offset, length)) {
    fail_invalid(name_, " has ", counted(size_, "byte"), ", too few for ", grouped_text(length), " at offset ",
                 grouped_text(offset), ": it is cut off, or belongs to another model");
  }
  if (length > limits::decoded_file_bytes) {
    fail_over_limit(byte_size_text(length), " would have to be read at once; the limit is ",
                    byte_size_text(limits::decoded_file_bytes));
  }
  Bytes bytes(static_cast<std::size_t>(length));
  if (length > 0) read_into(offset, bytes);
  return bytes;
}

Bytes ByteSource::read_all() const { return read(0, size_); }

Source memory_source(std::string name, Bytes bytes) {
  return std::make_shared<MemorySource>(std::move(name), std::move(bytes));
}

Source memory_source(std::string name, std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return memory_source(std::move(name), Bytes(bytes.begin(), bytes.end()));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

std::string_view extension_of(std::string_view path) { return file_name_of(path).substr(stem_of(path).size()); }

}  // namespace tl
