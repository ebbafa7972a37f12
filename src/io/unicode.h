#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/byte_source.h"

namespace tl {

void append_utf8(std::uint32_t code_point, std::string& text);

// Windows saves text as UTF-16 with a byte-order mark, which our JSON parsers do not read. These give such text as
// UTF-8 and leave all else as it is: no binary format of ours can start with that mark.
std::string as_utf8(std::string_view text);
Source as_utf8(const Source& file);

}  // namespace tl
