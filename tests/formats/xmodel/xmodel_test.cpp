#include "formats/lowering.h"
#include "formats/xmodel/xmodel_format.h"
#include "support/testing.h"

namespace tl {
namespace {

Match match_of(std::string_view bytes) { return xmodel_format().sniff({*memory_source("file", bytes), bytes}); }

TEST_CASE("an xmodel is known by its structure, even from its first bytes") {
  // A name, and the start of an operator of 200 bytes.
  CHECK(match_of("\x0A\x01n\x2A\xC8\x01\x0A\x01x\x12\x04relu\x1A") == Match::plausible);
  CHECK(match_of("\x08\x07\x12\x07pytorch") == Match::none);
  CHECK(match_of("\nplain text that starts with a blank line") == Match::none);
  CHECK(match_of("\x0A\x01n\x2A\xFF") == Match::none);
  CHECK(match_of("") == Match::none);
}

TEST_CASE("a cut-off xmodel says so") {
  const Source file = testing::corpus_file("xmodel/tf2_custom_op_kv260.xmodel");
  if (!file) return;
  CHECK_FAILS(decode_document(xmodel_format(), memory_source("cut", file->read(0, 1000))), "invalid", "cut off");
}

TEST_CASE("compiled weights are not read as zeros") {
  const Source file = testing::corpus_file("xmodel/dpu_mnist_classifier.xmodel");
  if (!file) return;
  const Document document = decode_document(xmodel_format(), file);
  const auto values = document.model.values();
  const auto weights = std::ranges::find_if(values, &Value::is_constant);
  REQUIRE(weights != values.end());
  const ValueId id{static_cast<std::uint32_t>(weights - values.begin())};
  CHECK_FAILS(xmodel_format().read_constant(document, id), "unsupported", "_int.xmodel");
  CHECK_FAILS(lower_for_run(document, {}), "unsupported", "DPU code cannot be run");
}

TEST_CASE("a damaged xmodel opens or is refused as invalid") {
  const Source file = testing::corpus_file("xmodel/tf2_custom_op_kv260.xmodel");
  if (!file) return;
  for (std::size_t place = 3; place < 6000; place += 499) {
    Bytes bytes = file->read_all();
    bytes[place] ^= std::byte{0xA5};
    const std::string outcome =
        testing::error_of([&] { lower_for_shapes(decode_document(xmodel_format(), memory_source("x", bytes))); });
    CHECK_MESSAGE((outcome == "no error" || outcome.starts_with("invalid")), outcome);
  }
}

}  // namespace
}  // namespace tl
