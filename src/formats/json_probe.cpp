#include "formats/json_probe.h"

#include "core/text.h"

namespace tl {

std::string_view json_body(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return trim(text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text);
}

bool starts_as_json(std::string_view text) {
  const std::string_view body = json_body(text);
  return body.starts_with('{') || body.starts_with('[') || body.starts_with("//") || body.starts_with("/*");
}

std::optional<std::string_view> text_after_json_key(std::string_view head, std::string_view key) {
  const std::string_view body = json_body(head);
  if (!starts_as_json(body)) return std::nullopt;
  for (std::size_t at = body.find(key, 1); at != std::string_view::npos; at = body.find(key, at + 1)) {
    const char before = body[at - 1];
    const bool is_quoted = before == '"' || before == '\'';
    const std::string_view rest = body.substr(at + key.size());
    if (is_quoted ? !rest.starts_with(before) : !std::string_view("{, \t\r\n").contains(before)) continue;
    const std::string_view after = trim(rest.substr(is_quoted ? 1 : 0));
    if (after.starts_with(':')) return after.substr(1);
  }
  return std::nullopt;
}

}  // namespace tl
