#include "catalog/catalog.h"

#include "support/testing.h"

namespace tl {
namespace {

std::vector<std::string> gaps_of(const OperatorDefinition& op) {
  std::vector<std::string> gaps;
  if (op.category == Category::unknown) gaps.emplace_back("category");
  if (!op.summary.ends_with('.')) gaps.emplace_back("summary");
  for (const AttributeDefinition& attribute : op.attributes) {
    if (attribute.meaning.empty()) gaps.push_back(concat("meaning of ", attribute.name));
  }
  return gaps;
}

TEST_CASE("every operator has a category and a sentence, and every attribute a meaning") {
  for (const std::string& family : catalog_families()) {
    const Catalog catalog = load_catalog(family);
    for (const OperatorDefinition& op : catalog.operators()) {
      CHECK_MESSAGE(gaps_of(op).empty(), concat(family, " ", op.name, " lacks: ", join(gaps_of(op), ", ")));
    }
  }
}

TEST_CASE("a definition is chosen by version, and an unlisted version counts as the newest") {
  const Catalog catalog({.versions = {"1", "2", "3"}, .ignores_case = true},
                        {{.name = "Pad", .summary = "new", .versions = {.since = 2}},
                         {.name = "Pad", .summary = "old", .versions = {.since = 1, .until = 1}}});
  CHECK(catalog.find("pad", catalog.version_index("1"))->summary == "old");
  CHECK(catalog.find("Pad", catalog.version_index("2"))->summary == "old");
  CHECK(catalog.find("Pad", catalog.version_index("99"))->summary == "new");
  CHECK(catalog.find("Crop", 0) == nullptr);
}

TEST_CASE("operands after a variadic one are counted from the end") {
  const std::vector<OperandDefinition> operands{{"first"}, {"middle", false, true}, {"last"}};
  std::vector<std::string> names;
  for (std::size_t position = 0; position < 4; ++position) names.push_back(operand_at(operands, position, 4)->name);
  CHECK(join(names, " ") == "first middle middle last");
}

}  // namespace
}  // namespace tl
