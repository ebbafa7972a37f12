// XIR's AttrValue: a choice of 29 kinds, told apart by field number.
#pragma once

#include <cstdint>
#include <string_view>

#include "catalog/catalog.h"

namespace tl::xmodel {

inline constexpr std::uint32_t bytes_value_field = 12;

struct AttributeValue {
  Literal literal;
  std::uint32_t field = 0;  // 0 if the message holds no kind that we know.
};

AttributeValue parse_attribute_value(std::string_view message);
AttributeType type_of_field(std::uint32_t field);

// Maps are written in the order of a hash table, which differs from one save to the next.
void sort_by_name(Attributes& attributes);

}  // namespace tl::xmodel
