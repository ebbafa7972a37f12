// For sniffing: looks at the start of a JSON text, which may stop anywhere.
#pragma once

#include <string_view>

namespace tl {

// Without a byte order mark or surrounding space.
std::string_view json_body(std::string_view text);

// Whether the text is an object or a list in which the key occurs, at any depth, in either kind of quotes or none.
bool has_json_key(std::string_view head, std::string_view key);

}  // namespace tl
