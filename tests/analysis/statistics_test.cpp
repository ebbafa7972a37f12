#include "analysis/statistics.h"

#include <cmath>

#include "support/testing.h"

namespace tl {
namespace {

TEST_CASE("statistics leave out what is not finite, and count it") {
  const Statistics result =
      statistics_of(Tensor::of_reals(DType::float16, {10}, {0, 2, 2, 2, 3, 3, 5, 7, NAN, -INFINITY}));
  CHECK(result.mean == 3);
  CHECK(result.deviation == 2);
  CHECK(result.highest == 7);
  CHECK(result.zeros == 1);
  CHECK(result.nans == 1);
  CHECK(result.infinities == 1);
  CHECK(result.histogram.back() == 1);
}

TEST_CASE("integers fall into bins of a whole width") {
  const Statistics result = statistics_of(Tensor::of_integers(DType::int8, {4}, {-50, -49, -48, 50}));
  CHECK(result.bin_width == 2);
  CHECK(result.bins_used == 51);
  CHECK(result.histogram[0] == 2);
  CHECK(result.histogram[50] == 1);
}

}  // namespace
}  // namespace tl
