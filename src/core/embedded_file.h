#pragma once

#include <span>
#include <string_view>

namespace tl {

// A file that the build put into the program (src/cmake/embed.cmake). Its bytes are aligned to 16.
struct EmbeddedFile {
  std::string_view name;
  std::span<const unsigned char> bytes;

  std::string_view text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
};

}  // namespace tl
