#include "formats/opinfo/python_literal.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tl::opinfo {
namespace {

constexpr auto respellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"True", "true"}, {"False", "false"}, {"None", "null"}, {",)", "]"}, {"(", "["}, {")", "]"}});

// `rest` starts at the opening quote, and is left after the closing one.
void copy_string(std::string_view& rest, std::string& json) {
  const char quote = rest.front();
  json += '"';
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != quote; ++at) {
    const bool is_escaped = rest[at] == '\\' && at + 1 < rest.size();
    if (is_escaped) ++at;
    if (rest[at] == '"' || (is_escaped && rest[at] != '\'')) json += '\\';
    json += rest[at];
  }
  json += '"';
  rest.remove_prefix(std::min(at + 1, rest.size()));
}

}  // namespace

std::string json_of_python_literal(std::string_view literal) {
  std::string json;
  while (!literal.empty()) {
    const auto word =
        std::ranges::find_if(respellings, [&](const auto& pair) { return literal.starts_with(pair.first); });
    if (word != respellings.end()) {
      json += word->second;
      literal.remove_prefix(word->first.size());
    } else if (literal.front() == '\'' || literal.front() == '"') {
      copy_string(literal, json);
    } else {
      json += literal.front();
      literal.remove_prefix(1);
    }
  }
  return json;
}

}  // namespace tl::opinfo
