// The names of a model's classes, by index. A class that the file skips has an empty name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/attribute.h"

namespace tl {

// One on each line, either all alone or all after their index. A WordNet id in front is left off.
// Throws `invalid` if there is none.
std::vector<std::string> labels_in_lines(std::string_view text);
// A list of names, or a map between indices and names, perhaps under "id2label", "labels", "names" or "classes".
std::vector<std::string> labels_in_json(const Literal& json);

}  // namespace tl
