// libFuzzer's entry points. TENSORLOUPE_FUZZ_TARGET names the target; without it, the names are listed.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/error.h"
#include "fuzz/fuzzer/mutate.h"
#include "fuzz/fuzzer/targets.h"

namespace {

const tl::fuzz::Target* chosen_target() {
  static const tl::fuzz::Target* const chosen = [] {
    const char* name = std::getenv("TENSORLOUPE_FUZZ_TARGET");
    const auto found = std::ranges::find(tl::fuzz::targets(), name != nullptr ? name : "", &tl::fuzz::Target::name);
    return found != tl::fuzz::targets().end() ? &*found : nullptr;
  }();
  return chosen;
}

std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose these names.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  if (chosen_target() != nullptr) return 0;
  for (const tl::fuzz::Target& target : tl::fuzz::targets()) std::puts(std::string(target.name).c_str());
  std::exit(0);
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  // A run is reached only by a file that still decodes.
  const unsigned one_in = chosen_target()->name == "run" ? 10 : 2;
  const std::string changed = tl::fuzz::with_other_number(text_of(data, size), seed);
  if (seed % one_in == 0 || changed.size() > room) return LLVMFuzzerMutate(data, size, room);
  std::ranges::copy(changed, data);
  return changed.size();
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen_target()->take(text_of(data, size));
  } catch (const tl::Error&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
