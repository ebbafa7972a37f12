#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tl {

// The kind of work that an operator does, whatever its format. It decides the operator's colour.
enum class Category : std::uint8_t {
  unknown,
  interface,  // Graph inputs and outputs, where a format makes them operators.
  constant,
  convolution,
  matrix,
  recurrent,
  attention,
  pooling,
  activation,
  normalization,
  elementwise,
  reduction,
  shape,     // Changes or reports the shape, and leaves the elements in their order.
  movement,  // Selects, repeats, joins or reorders elements.
  quantization,
  image,
  detection,
  sequence,
  signal,
  control,
  state,
  random,
  text,
  training,
  communication,
  custom,
};

std::string_view name_of(Category category);
std::optional<Category> category_named(std::string_view name);

}  // namespace tl
