#pragma once

#include <string>
#include <string_view>

#include "core/attribute.h"

namespace tl {

// Lists, maps, strings, numbers, booleans and null; comments are allowed. Throws `invalid`, with the parser's account,
// for text that is not JSON, and `over_limit` past limits::nesting.
Literal parse_json(std::string_view text);

// NaN, the infinities and integers beyond 2^53 are strings; a symbol and a graph are their names.
// A negative indent gives one line.
std::string json_text(const Literal& literal, int indent = -1);

}  // namespace tl
