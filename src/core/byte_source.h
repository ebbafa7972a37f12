// Files, read a range at a time. Offsets have 64 bits even where size_t has 32.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/tensor.h"

namespace tl {

class ByteSource {
 public:
  ByteSource(std::string name, std::uint64_t size) : name_(std::move(name)), size_(size) {}
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  // Without its folder.
  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }

  bool contains(std::uint64_t offset, std::uint64_t length) const {
    return offset <= size_ && length <= size_ - offset;
  }
  // Throws `invalid` for a range that is not inside the file.
  Bytes read(std::uint64_t offset, std::uint64_t length) const;
  // Throws `over_limit` past limits::decoded_file_bytes.
  Bytes read_all() const;

 protected:
  // The range is inside the file.
  virtual void read_into(std::uint64_t offset, std::span<std::byte> destination) const = 0;

 private:
  std::string name_;
  std::uint64_t size_;
};

using Source = std::shared_ptr<const ByteSource>;

Source memory_source(std::string name, Bytes bytes);
Source memory_source(std::string name, std::string_view text);
// Throws `usage` if the path is not a readable file.
Source file_source(const std::string& path);

// "dir/model.v2.xml" has the file name "model.v2.xml", the stem "model.v2" and the extension ".xml".
std::string_view file_name_of(std::string_view path);
std::string_view stem_of(std::string_view path);
std::string_view extension_of(std::string_view path);

}  // namespace tl
