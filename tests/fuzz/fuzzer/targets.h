// What the fuzzer calls, and what the unit tests call again with the inputs that once broke it.
#pragma once

#include <span>
#include <string_view>

namespace tl::fuzz {

// In an input, what follows this is every file that the model asks for.
inline constexpr std::string_view weights_mark = "\n--weights--\n";

struct Target {
  std::string_view name;
  // May refuse the input by throwing an Error. Any other exception is a fault.
  void (*take)(std::string_view input);
};

std::span<const Target> targets();

}  // namespace tl::fuzz
