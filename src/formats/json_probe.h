// For sniffing: looks at the start of a JSON text, which may stop anywhere.
#pragma once

#include <optional>
#include <string_view>

namespace tl {

// Without a byte order mark or surrounding space.
std::string_view json_body(std::string_view text);

// Whether the text starts as an object, a list or a comment does.
bool starts_as_json(std::string_view text);

// All that follows the first such key and its colon, if the text starts as JSON. The key may be at any depth,
// in either kind of quotes or none.
std::optional<std::string_view> text_after_json_key(std::string_view head, std::string_view key);

inline bool has_json_key(std::string_view head, std::string_view key) {
  return text_after_json_key(head, key).has_value();
}

}  // namespace tl
