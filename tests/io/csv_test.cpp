#include "io/csv.h"

#include "support/testing.h"

namespace tl {
namespace {

TEST_CASE("names stay text in a spreadsheet, and numbers stay numbers") {
  const std::vector cells{Literal::of_string("=1+1"), Literal::of_string("a,\"b\"\n"), Literal(),
                          Literal::of_integer(-2)};
  CHECK(csv_line(cells) == "\"'=1+1\",\"a,\"\"b\"\"\\x0a\",,-2\r\n");
}

}  // namespace
}  // namespace tl
