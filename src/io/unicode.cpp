#include "io/unicode.h"

#include <algorithm>

#include "core/text.h"

namespace tl {
namespace {

// The mark of UTF-32 starts as that of UTF-16 does.
bool has_utf16_mark(std::string_view text) {
  return text.starts_with("\xFE\xFF") || (text.starts_with("\xFF\xFE") && text.substr(2, 2) != std::string(2, '\0'));
}

}  // namespace

void append_utf8(std::uint32_t code_point, std::string& text) {
  const unsigned trailing = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text += static_cast<char>((trailing == 0 ? 0 : 0xFF80U >> trailing) | code_point >> (6 * trailing));
  for (unsigned left = trailing; left-- > 0;) text += static_cast<char>(0x80U | (code_point >> (6 * left) & 0x3FU));
}

std::string as_utf8(std::string_view text) {
  if (!has_utf16_mark(text)) return std::string(text);
  const std::size_t high = text[0] == '\xFE' ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> std::uint32_t {
    return static_cast<unsigned char>(text[at + high]) * 256U + static_cast<unsigned char>(text[at + 1 - high]);
  };
  std::string result;
  for (std::size_t at = 2; at + 2 <= text.size(); at += 2) {
    std::uint32_t code_point = unit_at(at);
    if (code_point >> 10U == 0x36 && at + 4 <= text.size() && unit_at(at + 2) >> 10U == 0x37) {
      at += 2;
      code_point = 0x10000 + ((code_point & 0x3FFU) << 10U | (unit_at(at) & 0x3FFU));
    }
    append_utf8(code_point, result);
  }
  return result;
}

Source as_utf8(const Source& file) {
  if (!has_utf16_mark(as_text(file->read(0, std::min<std::uint64_t>(file->size(), 4))))) return file;
  return memory_source(file->name(), as_utf8(as_text(file->read_all())));
}

}  // namespace tl
