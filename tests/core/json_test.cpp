#include "core/literal_json.h"
#include "support/testing.h"

namespace tl {
namespace {

// As Python's json and JavaScript's JSON.parse have it.
TEST_CASE("of keys with one name, the last gives the value and the first the place") {
  CHECK(json_text(parse_json(R"({"b": 1, "a": [{}, null], "b": {"c": 2.5}})")) == R"({"b":{"c":2.5},"a":[{},null]})");
  CHECK(json_text(Literal::of_map({{"a", Literal::of_integer(1)}, {"a", Literal::of_integer(2)}})) == R"({"a":2})");
}

TEST_CASE("JSON is refused where it gets too deep, whatever follows") {
  CHECK_NOTHROW(parse_json(std::string(64, '[') + std::string(64, ']')));
  CHECK_FAILS(parse_json(std::string(65, '[')), "over-limit", "nested more than 64");
  CHECK_FAILS(parse_json("[1] 2"), "invalid", "expected end of input");
}

}  // namespace
}  // namespace tl
