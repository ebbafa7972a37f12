#include "api/compare/compare.h"

#include "api/compare/describe.h"
#include "api/open.h"
#include "core/literal_json.h"
#include "support/testing.h"

namespace tl::compare {
namespace {

struct Samples {
  Document a = open_paths({"web/samples/digits.xml"});
  Document b = open_paths({"web/samples/digits.xmodel"});
  ModelPair models{a, b};

  std::string report_of(const StructureDiff& structure, const ValueDiff& values) const {
    return json_text(describe_diff(a.model, b.model, structure, &values));
  }
};

TEST_CASE("compare: the size of a batch changes no figure") {
  const Samples samples;
  const ValueDiff whole = samples.models.values({});
  const ValueDiff parted = samples.models.values({.batch_elements = 1000});
  REQUIRE(whole.pairs.size() > 15);
  REQUIRE(parted.pairs.size() == whole.pairs.size());
  for (std::size_t i = 0; i < whole.pairs.size(); ++i) {
    CHECK(parted.pairs[i].total->largest_error == doctest::Approx(whole.pairs[i].total->largest_error));
    CHECK(parted.pairs[i].own->largest_error == doctest::Approx(whole.pairs[i].own->largest_error));
  }
}

TEST_CASE("compare: results cross as one buffer") {
  const Samples samples;
  const StructureDiff& structure = samples.models.structure();
  ValueDiff values = samples.models.values({});
  values.pairs[1].mismatch = Mismatch{.index = {0, 3}, .found = 2.5};
  const ValueDiff copy = ValueDiff::deserialize(values.serialize());
  CHECK(samples.report_of(StructureDiff::deserialize(structure.serialize()), copy) ==
        samples.report_of(structure, values));
  CHECK(copy.pairs[1].mismatch->index == Shape{0, 3});
  CHECK(!copy.pairs[0].mismatch);
}

}  // namespace
}  // namespace tl::compare
