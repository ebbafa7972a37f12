#pragma once

#include <string>
#include <string_view>

namespace tl::opinfo {

// Respells what Python's `str` makes of a dict as JSON: quotes, True, False, None and tuples.
std::string json_of_python_literal(std::string_view literal);

}  // namespace tl::opinfo
