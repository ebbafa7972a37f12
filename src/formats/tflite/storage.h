#pragma once

#include <map>
#include <optional>
#include <vector>

#include "formats/flatbuffer/table.h"
#include "formats/format.h"

namespace tl::tflite {

// Where bytes lie: inside the FlatBuffer, after it, or in a file beside the model. The model's file is source 0.
class Storage {
 public:
  Storage(const flatbuffer::Table& root, const FindFile& find_file, Document& document);

  // Nothing if the file has no such buffer.
  std::optional<Constant> buffer(std::int64_t index) const;
  std::optional<Constant> external_buffer(std::int64_t id);
  Bytes read(const Constant& place) const { return document_.read(place); }
  // False once they add up to more than the file, as only ranges that overlap can.
  bool take_option_bytes(std::uint64_t count);

 private:
  const FindFile& find_file_;
  Document& document_;
  std::vector<flatbuffer::Table> buffers_;
  std::vector<flatbuffer::Table> groups_;
  std::map<std::int64_t, flatbuffer::Table> external_buffers_;
  std::map<std::string, std::uint32_t> sources_;
  std::uint64_t option_bytes_ = 0;
};

// The bytes at `offset` in the model's file or, where that is 0 or 1, those of the vector.
Constant place_of(flatbuffer::ByteVector vector, std::int64_t offset = 0, std::int64_t size = 0);

}  // namespace tl::tflite
