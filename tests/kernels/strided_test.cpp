#include "kernels/strided.h"

#include <algorithm>

#include "kernels/samples.h"
#include "support/testing.h"

namespace tl::kernels::testing {
namespace {

template <class Number>
void check_copy(const Shape& shape, const View& from, std::size_t source_size) {
  const std::vector<Number> source = whole_numbers<Number>(source_size, 1, 100);
  std::vector<Number> expected(static_cast<std::size_t>(element_count(shape)));
  for (std::size_t i = 0; i < expected.size(); ++i) {
    std::int64_t at = from.first;
    auto rest = static_cast<std::int64_t>(i);
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
      at += rest % shape[axis] * from.strides[axis];
    expected[i] = source[static_cast<std::size_t>(at)];
  }
  std::vector<Number> copy(expected.size());
  copy_strided(shape, sizeof(Number), std::as_bytes(std::span(source)), from, std::as_writable_bytes(std::span(copy)),
               {dense_strides(shape)});
  CHECK(copy == expected);
}

TEST_CASE("every transpose of four axes equals an element-by-element copy") {
  const Shape shape{2, 17, 1, 19};
  const Strides strides = dense_strides(shape);
  std::array<std::size_t, 4> order{0, 1, 2, 3};
  do {
    Shape permuted;
    View from;
    for (const std::size_t axis : order) {
      permuted.push_back(shape[axis]);
      from.strides.push_back(strides[axis]);
    }
    check_copy<std::int8_t>(permuted, from, 646);
    check_copy<float>(permuted, from, 646);
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("strides reverse, skip and repeat") {
  check_copy<std::int16_t>({3, 4}, {{-10, -2}, 29}, 30);
  check_copy<double>({3, 5, 2}, {{0, 1, 0}, 2}, 7);
  check_copy<float>({}, {{}, 3}, 4);
  check_copy<float>({3, 0}, {{1, 1}}, 0);
}

}  // namespace
}  // namespace tl::kernels::testing
