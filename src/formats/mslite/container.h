// Recognises a MindSpore Lite file and opens it with the schema of its generation. The generations share the layout of
// graphs and tensors, so the wrong schema would parse cleanly and give the wrong operators.
#pragma once

#include <string_view>

#include "formats/flatbuffer/buffer.h"
#include "formats/format.h"

namespace tl::mslite {

inline constexpr std::string_view current_generation = "MSL2";

struct Container {
  flatbuffer::Buffer buffer;
  std::string_view generation;  // A version of the catalog: "MSL2", "MSL1", or "MSL0" for no identifier.
  bool is_json = false;
};

Match sniff_container(const Probe& probe);
// Throws `unsupported` for a file that is encrypted, obfuscated or of a draft layout.
Container open_container(const ByteSource& file);

}  // namespace tl::mslite
