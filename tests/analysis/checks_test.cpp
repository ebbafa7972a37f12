#include "analysis/checks.h"

#include "analysis/sketch.h"
#include "support/testing.h"

namespace tl {
namespace {

using testing::Sketch;

std::string findings(const Model& model) {
  std::vector<std::string> lines;
  for (const Diagnostic& finding : model.diagnostics()) {
    lines.push_back(concat(name_of(finding.severity), " ", finding.node ? model[model[finding.node].id] : "-", ": ",
                           model[finding.message]));
  }
  return join(lines, " | ");
}

std::string findings_of_pool(std::string_view attributes, std::string_view inputs = "x",
                             std::string_view version = "v2") {
  const OperatorDefinition pool{
      .name = "Pool",
      .versions = {1},
      .inputs = {{"data"}, {"mask", true}},
      .outputs = {{"output"}},
      .attributes = {
          {.name = "kernel", .aliases = {"size"}, .type = {ElementKind::integer, 1}, .size = 2, .is_required = true},
          {.name = "mode",
           .type = {ElementKind::symbol},
           .allowed_values = {Literal::of_symbol("max"), Literal::of_symbol("avg")}},
          {.name = "gain", .type = {ElementKind::real}},
          {.name = "axis", .type = {ElementKind::integer}, .is_required = true, .versions = {2}}}};
  Sketch sketch;
  sketch.node("Pool", inputs, "y", attributes, version);
  check_operators(sketch.finish(), Catalog({.versions = {"v1", "v2", "v3"}}, {pool}));
  return findings(sketch.model);
}

TEST_CASE("attributes are held to their definitions") {
  CHECK(findings_of_pool(R"({"size": [2, 2], "mode": "MAX", "gain": 1, "own": 0})") == "");
  CHECK(findings_of_pool("{}") == "error y: the required attribute kernel is missing");
  CHECK(findings_of_pool(R"({"kernel": "2x2"})") == "error y: the attribute kernel is \"2x2\", but its type is int[]");
  CHECK(findings_of_pool(R"({"kernel": [2, 1.5]})").contains("its type is int[]"));
  CHECK(findings_of_pool(R"({"kernel": [2]})") == "error y: the attribute kernel has 1 element, but needs 2");
  CHECK(findings_of_pool(R"({"kernel": [2, 2], "mode": 7})") ==
        "error y: the attribute mode is 7, which is none of max, avg");
}

TEST_CASE("versions decide which attributes and operators exist") {
  CHECK(findings_of_pool(R"({"kernel": [2, 2], "axis": 1})") ==
        "warning y: the attribute axis belongs to another version of Pool (from v3), not to v2");
  CHECK(findings_of_pool(R"({"kernel": [2, 2]})", "x", "v3") == "error y: the required attribute axis is missing");
  CHECK(findings_of_pool("{}", "x", "v1") == "warning y: Pool is not an operator of v1 (its versions: from v2)");
}

TEST_CASE("operands are counted") {
  constexpr std::string_view valid = R"({"kernel": [2, 2]})";
  CHECK(findings_of_pool(valid, "x, -") == "");
  CHECK(findings_of_pool(valid, "x, x, x") == "error y: it has 3 inputs, but Pool has 1 to 2");
  CHECK(findings_of_pool(valid, "-, x") == "error y: the required input data is not connected");
}

TEST_CASE("an unknown operator is one note, however many nodes it has") {
  Sketch sketch;
  sketch.node("Mine", "x", "a");
  sketch.node("Mine", "a", "b");
  check_operators(sketch.finish(), {});
  CHECK(findings(sketch.model) ==
        "note a: the operator Mine is not in the catalog, so its attributes are not checked (2 nodes)");
}

TEST_CASE("values have one origin") {
  Sketch sketch;
  sketch.constant("w", DType::float32, {});
  sketch.node("Add", "x, w, ghost", "a");
  sketch.node("Neg", "x", "b, a");
  check_connections(sketch.finish("result"));
  CHECK(findings(sketch.model) ==
        "error a: nothing produces its input ghost | error -: nothing produces the graph output result | "
        "error b: its output a is also produced by a");
}

TEST_CASE("each cycle is reported once, and not at the nodes that it feeds") {
  Sketch sketch;
  sketch.node("Neg", "c", "after");
  sketch.node("Add", "x, c", "a");
  sketch.node("Neg", "a", "b");
  sketch.node("Neg", "b", "c");
  sketch.node("Neg", "self", "self");
  check_connections(sketch.finish());
  CHECK(findings(sketch.model) ==
        "error c: it is on a cycle of 3 nodes: c → a → b → c | error self: it is on a cycle of 1 node: self → self");
}

TEST_CASE("constants fit their shape and their file") {
  const auto findings_of = [](DType dtype, const Shape& shape, Constant place) {
    Sketch sketch;
    sketch.model.add(ModelFile{.name = sketch.model.add_text("w.bin"), .size = 64});
    sketch.constant("w", dtype, shape, place);
    sketch.node("Neg", "w", "y");
    check_constants(sketch.finish());
    return findings(sketch.model);
  };
  CHECK(findings_of(DType::int4, {3}, {.length = 2}) == "");
  CHECK(findings_of(DType::int8, {3}, {.length = 8}) == "");
  CHECK(findings_of(DType::uint8, {0}, {.length = 1}) == "");
  CHECK(findings_of(DType::float32, {8}, {.length = 3, .encoding = 1}) == "");
  CHECK(findings_of(DType::float32, {3}, {.length = 11}) ==
        "error y: the constant w (float32 3) has 11 bytes, but needs 12 bytes");
  CHECK(findings_of(DType::float32, {2}, {.length = 12}).starts_with("warning"));
  CHECK(
      findings_of(DType::float32, {2}, {.offset = ~std::uint64_t{3}, .length = 8}).contains("w.bin has only 64 bytes"));
  CHECK(findings_of(DType::float32, {1LL << 40, 1LL << 40}, {}).contains("more elements than any file can hold"));
}

}  // namespace
}  // namespace tl
