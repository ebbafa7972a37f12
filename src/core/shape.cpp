#include "core/shape.h"

#include <algorithm>

#include "core/error.h"

namespace tl {

bool is_static(Dims dims) {
  return std::ranges::all_of(dims, [](std::int64_t dim) { return dim >= 0; });
}

Shape without_ones(Dims dims) {
  Shape shape(dims.begin(), dims.end());
  std::erase(shape, 1);
  return shape;
}

std::int64_t checked_add(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) fail_over_limit("a size of ", a, " + ", b, " does not fit 64 bits");
  return sum;
}

std::int64_t checked_multiply(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) fail_over_limit("a size of ", a, " × ", b, " does not fit 64 bits");
  return product;
}

std::optional<std::int64_t> known_element_count(Dims dims) {
  if (!is_static(dims)) return std::nullopt;
  // An empty tensor's other dimensions must fit as well: they become strides.
  std::int64_t count = 1;
  for (const std::int64_t dim : dims) {
    if (__builtin_mul_overflow(count, std::max<std::int64_t>(dim, 1), &count)) return std::nullopt;
  }
  return std::ranges::contains(dims, 0) ? 0 : count;
}

std::int64_t element_count(Dims dims) {
  if (const auto count = known_element_count(dims)) return *count;
  if (!is_static(dims)) fail_invalid("the shape ", shape_text(dims), " has an unknown dimension");
  fail_over_limit("the shape ", shape_text(dims), " has more elements than fit 64 bits");
}

std::string shape_text(Dims dims) {
  if (dims.empty()) return "scalar";
  std::string text;
  for (const std::int64_t dim : dims) {
    if (!text.empty()) text += "×";
    text += dim < 0 ? "?" : std::to_string(dim);
  }
  return text;
}

std::string type_text(const TensorType& type) {
  return type.shape ? concat(name_of(type.dtype), " ", shape_text(*type.shape)) : std::string(name_of(type.dtype));
}

bool are_compatible(Dims a, Dims b) {
  return std::ranges::equal(a, b, [](std::int64_t x, std::int64_t y) { return x == y || x < 0 || y < 0; });
}

}  // namespace tl
