#include "analysis/value_summary.h"

#include <cmath>

#include "support/testing.h"

namespace tl {
namespace {

TEST_CASE("a float64 beyond float32 is finite") {
  Model model;
  const ValueId value = model.add(Value{.dtype = DType::float64});
  const Tensor tensor = Tensor::of_reals(DType::float64, {3}, {-1e300, 2, INFINITY});
  const ValueSummary summary = summary_of(model, value, {}, tensor, {});
  CHECK(summary.lowest == -1e300);
  CHECK(summary.highest == 2);
  CHECK(summary.infinities == 1);
}

}  // namespace
}  // namespace tl
