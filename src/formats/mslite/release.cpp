#include "formats/mslite/release.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/text.h"

namespace tl::mslite {
namespace {

using enum DType;

constexpr std::int64_t string_type_id = 12;
constexpr std::int64_t first_number_type_id = 30;
// The ids without a width, 31, 36 and 41, have 32 bits.
constexpr std::array settled_types{boolean, int32,  int8,   int16,   int32,   int64,   uint32, uint8,
                                   uint16,  uint32, uint64, float32, float16, float32, float64};

// The types that follow float64. Each list has one for complex numbers without a width.
std::span<const DType> later_types(std::optional<Release> release) {
  static constexpr std::array current{bfloat16, float64, unknown, complex64, complex128, int4};
  if (!release || *release >= Release{2, 2}) return current;
  if (*release >= Release{2, 0}) return std::span(current).subspan(1);
  if (*release >= Release{1, 8}) return std::span(current).subspan(2);
  return {};
}

struct FormerPrimitive {
  std::string_view current_name;
  std::string_view name;
  Release replaced_in;
};

constexpr auto former_primitives = std::to_array<FormerPrimitive>({
    {"Attention", "ControlDepend", {1, 5}},
    {"LSTMGrad", "While", {1, 5}},
    {"ScatterNdUpdate", "If", {1, 5}},
    {"AllGather", "Attention", {1, 5}},
    {"SwitchLayer", "Merge", {1, 6}},
});

}  // namespace

std::optional<Release> release_named(std::string_view text) {
  const auto numbers = split(text.substr(text.rfind(' ') + 1), '.');
  if (numbers.size() < 2) return {};
  const auto major = parse_integer(numbers[0]);
  const auto minor = parse_integer(numbers[1]);
  if (!major || !minor) return {};
  return Release{*major, *minor};
}

DType dtype_of(std::int64_t type_id, std::optional<Release> release) {
  if (type_id == string_type_id) return string;
  if (type_id < first_number_type_id) return unknown;
  std::int64_t position = type_id - first_number_type_id;
  if (position < std::ssize(settled_types)) return settled_types[static_cast<std::size_t>(position)];
  position -= std::ssize(settled_types);
  const auto later = later_types(release);
  return position < std::ssize(later) ? later[static_cast<std::size_t>(position)] : unknown;
}

std::string_view primitive_name_in(std::optional<Release> release, std::string_view current_name) {
  const auto former = std::ranges::find(former_primitives, current_name, &FormerPrimitive::current_name);
  return former != former_primitives.end() && release && *release < former->replaced_in ? former->name : current_name;
}

}  // namespace tl::mslite
