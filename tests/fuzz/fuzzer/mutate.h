#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tl::fuzz {

// The input with one number set to an edge value, or one list made longer or shorter, and its syntax intact.
// libFuzzer's own mutations nearly always break the syntax, and so seldom reach what is done with the numbers.
std::string with_other_number(std::string_view input, std::uint32_t seed);

}  // namespace tl::fuzz
