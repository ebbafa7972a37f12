// Input past one of these is refused as over a limit. docs/limits.md lists them for users.
#pragma once

#include <cstdint>

namespace tl::limits {

// Of a file that has to be read whole to be decoded. Weights stored beside or after it have no limit.
inline constexpr std::uint64_t decoded_file_bytes = (std::uint64_t{1} << 31U) - 1;
// Of one tensor in memory.
inline constexpr std::uint64_t tensor_bytes = (std::uint64_t{1} << 31U) - 1;
// Of each array of a decoded model, such as all its names and attributes.
inline constexpr std::uint64_t description_bytes = std::uint64_t{1} << 29U;
inline constexpr std::uint32_t nodes = 2'000'000;
inline constexpr std::uint32_t rank = 32;
// Of subgraphs, groups and attribute values inside one another.
inline constexpr std::uint32_t nesting = 64;

// A run can be given other values for these two.
inline constexpr std::uint64_t run_memory_bytes = std::uint64_t{3} << 30U;
inline constexpr std::uint64_t loop_steps = 1'000'000;

}  // namespace tl::limits
