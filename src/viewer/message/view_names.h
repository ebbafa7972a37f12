// How the element's attributes, and the page's address, name a view.
#pragma once

#include <string>
#include <string_view>

#include "core/model.h"
#include "layout/geometry.h"

namespace tl {

// Its name, or its position where that name is missing or is an earlier graph's.
std::string key_of(const Model& model, GraphId graph);
// The entry graph for a key that names none.
GraphId graph_with_key(const Model& model, std::string_view key);
// Among the values that the graph uses. None if it has no such.
ValueId find_value(const Model& model, GraphId graph, std::string_view id);

inline constexpr std::string_view left_right_name = "left-right";
inline Direction direction_named(std::string_view name) {
  return name == left_right_name ? Direction::left_right : Direction::top_down;
}

}  // namespace tl
