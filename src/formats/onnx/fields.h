// Walks protobuf messages where they lie in a file, so that the weights between their fields are never read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/byte_source.h"

namespace tl::onnx {

struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

// The part of a file that was read last.
class FileWindow {
 public:
  explicit FileWindow(const ByteSource& file) : file_(file) {}

  Extent whole() const { return {0, file_.size()}; }
  // Valid until the next call.
  std::string_view view(Extent extent);

 private:
  const ByteSource& file_;
  std::uint64_t offset_ = 0;
  Bytes bytes_;
};

// for (Fields field(window, message); field.next();) switch (field.number()) { ... }
// Throws `invalid` for a damaged message, and for a field that is read as a kind that it is not.
class Fields {
 public:
  Fields(FileWindow& window, Extent message)
      : window_(window), position_(message.offset), end_(message.offset + message.length) {}

  bool next();
  // Also of a field whose content `next` found to be cut off.
  std::uint32_t number() const { return number_; }
  bool has_length() const;

  std::int64_t integer() const;
  Extent extent() const;
  std::string text() const { return std::string(window_.view(extent())); }
  // Repeated numbers come one to a field, or packed.
  void append_integers(std::vector<std::int64_t>& values) const;
  // Floats or doubles, as their bytes.
  void append_fixed(Bytes& bytes) const;

 private:
  FileWindow& window_;
  std::uint64_t position_;
  std::uint64_t end_;
  std::uint32_t number_ = 0;
  std::uint32_t wire_type_ = 0;
  std::uint64_t varint_ = 0;
  Extent content_;
};

// The last field of that number; empty if there is none.
std::string text_field(FileWindow& window, Extent message, std::uint32_t number);

}  // namespace tl::onnx
