// Builds the maps and lists of the JSON that we print.
#pragma once

#include <string_view>
#include <utility>

#include "core/attribute.h"

namespace tl {

class JsonObject {
 public:
  JsonObject& add(std::string_view key, Literal value) {
    fields_.push_back({std::string(key), std::move(value)});
    return *this;
  }
  JsonObject& add(std::string_view key, std::string_view text) { return add(key, Literal::of_string(text)); }

  JsonObject& add_unless_empty(std::string_view key, Literal value) {
    const bool is_empty = value == Literal() || value == Literal::of_string("") || value == Literal::of_list({}) ||
                          value == Literal::of_map({});
    return is_empty ? *this : add(key, std::move(value));
  }

  Literal take() { return Literal::of_map(std::move(fields_)); }

 private:
  Attributes fields_;
};

template <class Items, class Describe>
Literal list_of(const Items& items, Describe describe) {
  Literal list = Literal::of_list({});
  list.items.reserve(items.size());
  for (const auto& item : items) list.items.push_back(describe(item));
  return list;
}

}  // namespace tl
