// XML holds only text. These give it types.
#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/catalog.h"
#include "core/shape.h"

namespace tl::openvino {

// Also a real with no fraction: some writers say levels="256.0".
std::optional<std::int64_t> parse_whole(std::string_view text);

// For text whose type nothing states: a number, a boolean, a list of numbers, or else a string.
Literal guessed_literal(std::string_view text);
Attributes guessed_attributes(pugi::xml_node element);

// Those of a layer's <data>, typed by the definition if there is one, and then the defaults that it leaves out.
// Text that is not of its type stays a string.
Attributes layer_attributes(pugi::xml_node data, const OperatorDefinition* definition, int version);

// Put before a tag that starts with a digit, so that it parses; `information_in` takes it off again.
inline constexpr std::string_view numeric_key_mark = "numeric-key:";

// The content of <rt_info>, <meta_data> and their like: a string, or a map of such.
Literal information_in(pugi::xml_node element);

// "1,?,2..8" has two unknown dimensions, "" is a scalar, and "..." has no rank. Throws `invalid`.
std::optional<Shape> parse_shape(std::string_view text);
// For each dimension of such a text, its size or the lower bound of its range; 0 where it has none.
Shape least_sizes(std::string_view text);
// The <dim> children. Throws `invalid`.
Shape dims_of(pugi::xml_node port);

// Separated by commas; a comma after a backslash is part of a name.
std::vector<std::string> tensor_names(std::string_view text);

}  // namespace tl::openvino
