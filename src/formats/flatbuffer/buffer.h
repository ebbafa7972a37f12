// A FlatBuffer that is safe to read, from a binary file or from the JSON form. Schemas are named as in wire_schema().
#pragma once

#include <string_view>

#include "core/byte_source.h"
#include "formats/flatbuffer/table.h"

namespace tl::flatbuffer {

// Bytes 4 to 7 of a file, such as "TOSA". Empty if it is shorter.
std::string_view identifier_of(std::string_view head);

class Buffer {
 public:
  // Reads as much of the file as the buffer takes: weights may follow it. Identifiers are the caller's to check.
  // Throws `invalid` for a file that is cut off or damaged.
  static Buffer read(std::string_view schema, const ByteSource& file);
  // Throws `invalid` with the parser's account, such as an unknown field and its line.
  static Buffer parse_json(std::string_view schema, std::string_view text);

  Table root() const;
  // The offsets of byte vectors count from the start of these. For a binary file they are offsets in the file too;
  // for JSON, make these bytes a source when the last Table is done with.
  Bytes release() && { return std::move(bytes_); }

 private:
  Buffer(const reflection::Schema& schema, Bytes bytes) : schema_(&schema), bytes_(std::move(bytes)) {}

  const reflection::Schema* schema_;
  Bytes bytes_;
};

}  // namespace tl::flatbuffer
