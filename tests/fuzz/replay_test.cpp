#include <filesystem>

#include "fuzz/fuzzer/targets.h"
#include "support/testing.h"

namespace tl {
namespace {

// Each once crashed, hung or ran out of memory. Its name says how it is to end now: "invalid.zero-stride.onnx".
TEST_CASE("the inputs that once broke a fuzz target end as their names say") {
  std::size_t replayed = 0;
  for (const fuzz::Target& target : fuzz::targets()) {
    const std::filesystem::path folder = concat("tests/fuzz/kept/", target.name);
    if (!std::filesystem::exists(folder)) continue;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const Source file = file_source(entry.path().string());
      const std::string outcome = testing::error_of([&] { target.take(as_text(file->read_all())); });
      const std::string expected = file->name().substr(0, file->name().find('.'));
      CHECK_MESSAGE(outcome.starts_with(expected == "fine" ? "no error" : expected), file->name(), ": ", outcome);
      ++replayed;
    }
  }
  CHECK(replayed > 0);
}

}  // namespace
}  // namespace tl
