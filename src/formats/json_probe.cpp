#include "formats/json_probe.h"

#include "core/text.h"

namespace tl {

std::string_view json_body(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return trim(text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text);
}

bool has_json_key(std::string_view head, std::string_view key) {
  const std::string_view body = json_body(head);
  if (!body.starts_with('{') && !body.starts_with('[') && !body.starts_with('/')) return false;
  for (const char quote : {'"', '\''}) {
    const std::string quoted = concat(quote, key, quote);
    for (std::size_t at = body.find(quoted); at != std::string_view::npos; at = body.find(quoted, at + 1)) {
      if (trim(body.substr(at + quoted.size())).starts_with(':')) return true;
    }
  }
  return false;
}

}  // namespace tl
