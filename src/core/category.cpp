#include "core/category.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tl {
namespace {

constexpr auto names = std::to_array<std::string_view>(
    {"unknown",      "interface",  "constant",      "convolution",   "matrix",    "recurrent", "attention",
     "pooling",      "activation", "normalization", "elementwise",   "reduction", "shape",     "movement",
     "quantization", "image",      "detection",     "sequence",      "signal",    "control",   "state",
     "random",       "text",       "training",      "communication", "custom"});
static_assert(names.size() == std::to_underlying(Category::custom) + 1);

}  // namespace

std::string_view name_of(Category category) { return names[std::to_underlying(category)]; }

std::optional<Category> category_named(std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Category>(found - names.begin());
}

}  // namespace tl
