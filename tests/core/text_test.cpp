#include "core/text.h"

#include "support/testing.h"

namespace tl {
namespace {

TEST_CASE("numbers are printed in full, with no more digits than they need") {
  CHECK(number_text(26.0F / 256) == "0.1015625");
  CHECK(number_text(0.1F) == "0.1");
  CHECK(number_text(0.1 + 0.2) == "0.30000000000000004");
  CHECK(grouped_text(1234567) == "1,234,567");
  CHECK(byte_size_text(1413080) == "1.4 MB");
}

TEST_CASE("a number is the whole text or nothing") {
  CHECK(parse_integer(" +12 ") == 12);
  CHECK(!parse_integer("12px"));
  CHECK(parse_real("1e-5") == 1e-5);
  CHECK(!parse_real("0,5"));
}

TEST_CASE("terminal escapes and broken UTF-8 stay text") {
  CHECK(printable("\x1b[31m卷积\xc2\x9b\xff") == "\\x1b[31m卷积\\xc2\\x9b\\xff");
  CHECK(printable("\u202Ex\u202C") == "\\xe2\\x80\\xaex\\xe2\\x80\\xac");
  CHECK(shortened("卷积层", 4) == "卷…");
}

}  // namespace
}  // namespace tl
