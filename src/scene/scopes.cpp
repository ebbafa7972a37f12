#include "scene/scopes.h"

#include "core/limits.h"

namespace tl {

std::vector<std::string_view> scopes_of(std::string_view name) {
  const auto is_separator = [](char c) { return c == '/' || c == '.' || c == '_'; };
  const std::size_t last_non_digit = name.find_last_not_of("0123456789");
  std::vector<std::string_view> scopes;
  for (std::size_t at = 1; at + 1 < name.size() && scopes.size() < limits::nesting; ++at) {
    const bool separates =
        name[at] == '/' || (name[at] == '.' && at != last_non_digit) || (name[at] == '_' && name[at + 1] == '_');
    if (separates && !is_separator(name[at - 1])) scopes.push_back(name.substr(0, at));
  }
  return scopes;
}

}  // namespace tl
