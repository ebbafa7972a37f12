// Which TOSA a file is. Operators and element types were renumbered more than once, and the drafts share their version
// numbers with the releases, so a file read with the wrong schema parses cleanly and means something else.
#pragma once

#include <string>
#include <string_view>

#include "core/byte_source.h"
#include "formats/flatbuffer/buffer.h"

namespace tl::tosa {

struct Edition {
  std::string version;  // As the file states it: "1.0.0".
  bool is_draft = false;
  std::string_view release;  // One of the catalog's versions: "1.0".
};

struct OpenedFile {
  Edition edition;
  flatbuffer::Buffer buffer;
};

// Both throw `unsupported`, with its name, for an edition that is not read.
OpenedFile open_binary(const ByteSource& file);
OpenedFile open_json(std::string_view text);

// Files before 0.50 have no identifier.
bool is_unmarked_graph(const ByteSource& file);

inline bool is_before_1_0(std::string_view release) { return release.starts_with("0."); }

}  // namespace tl::tosa
