#include "analysis/detections.h"

#include <cmath>

#include "support/testing.h"

namespace tl {
namespace {

constexpr ImageAxes input{.channels = 3, .height = 32, .width = 64};
// 8×4, 4×2 and 2×1.
constexpr std::int64_t cells = 42;

Tensor reals(Shape shape, std::vector<double> values) {
  values.resize(static_cast<std::size_t>(element_count(shape)));
  return Tensor::of_reals(DType::float32, std::move(shape), values);
}

std::optional<Detections> found_in(const std::vector<Tensor>& outputs) {
  std::vector<const Tensor*> pointers(outputs.size());
  std::ranges::transform(outputs, pointers.begin(), [](const Tensor& output) { return &output; });
  return detections_in(pointers, input);
}

// Each form holds one box of class 1 that scores 0.75: x from 16 to 48, and y from 0 to 16.
void check_one_box(const std::vector<Tensor>& outputs) {
  const std::optional<Detections> detections = found_in(outputs);
  REQUIRE(detections);
  REQUIRE(detections->found.size() == 1);
  CHECK(detections->found[0].box == std::array{0.25, 0.0, 0.75, 0.5});
  CHECK(detections->found[0].score == doctest::Approx(0.75));
  CHECK(detections->found[0].label == 1);
}

TEST_CASE("each form of detector gives the same box") {
  check_one_box({reals({1, 1, 2, 7}, {0, 1, 0.75, 0.25, 0, 0.75, 0.5, -1})});
  check_one_box({reals({1, 7}, {0, 16, 0, 48, 16, 1, 0.75})});
  check_one_box({reals({1, 2, 6}, {16, 0, 48, 16, 0.75, 1})});
  check_one_box({reals({1, 5}, {16, 0, 48, 16, 0.75}), reals({1}, {1})});
  check_one_box(
      {reals({1, 2, 4}, {0, 0.25, 0.5, 0.75}), reals({1, 2}, {1}), reals({1, 2}, {0.75, 0.6}), reals({1}, {1})});
  check_one_box({reals({1, 2, 2}, {0.25, 0.75, 0.4, 0.6}), reals({1, 2, 4}, {0.25, 0, 0.75, 0.5, 0.26, 0, 0.75, 0.5})});
  check_one_box({reals({1, 2, 3}, {-30, std::log(3), 0, -30, -30, 0}),
                 reals({1, 2, 4}, {0.5, 0.25, 0.5, 0.5, 0.5, 0.5, 0.1, 0.1})});
  check_one_box({reals({1, 3 * cells, 7}, {32, 8, 32, 16, 0.75, 0, 1})});
  Tensor columns = reals({1, 6, cells}, {});
  std::size_t row = 0;
  for (const double value : {32.0, 8.0, 32.0, 16.0, 0.0, 0.75}) columns.set_real(row++ * cells, value);
  check_one_box({columns});
}

TEST_CASE("scores are not boxes, and offsets from unknown anchors are not drawn") {
  CHECK(!found_in({reals({1, 5}, {0.1, 0.1, 0.2, 0.2, 0.4})}));
  CHECK(!found_in({reals({1, 4}, {0.1, 0.2, 0.3, 0.4})}));
  CHECK(found_in({reals({1, 2, 4}, {0.5, -1, -2, 1, 1, 1, 0, 0}), reals({1, 2, 2}, {0.5, 0.5, 0.5, 0.5})})
            ->lacks_anchors);
}

}  // namespace
}  // namespace tl
