// What changed between releases of MindSpore Lite without a change of identifier.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/dtype.h"

namespace tl::mslite {

struct Release {
  std::int64_t major = 0;
  std::int64_t minor = 0;

  auto operator<=>(const Release&) const = default;
};

// The key of a file's version text among the model's metadata.
inline constexpr std::string_view converter_key = "converter";

// From a file's version text, such as "MindSpore Lite 1.5.0".
std::optional<Release> release_named(std::string_view text);

inline constexpr std::int64_t tensor_list_type_id = 17;
inline constexpr std::string_view tensor_list_type_name = "tensor list";

// `unknown` for an id that is no element type. A file that names no release counts as current.
DType dtype_of(std::int64_t type_id, std::optional<Release> release = {});

// The name that a member of the MSL2 union had in that release: five of its numbers were given out twice.
std::string_view primitive_name_in(std::optional<Release> release, std::string_view current_name);

}  // namespace tl::mslite
