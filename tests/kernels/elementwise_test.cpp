#include "kernels/elementwise.h"

#include <cmath>
#include <limits>

#include "kernels/samples.h"
#include "support/testing.h"

namespace tl::kernels::testing {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

float plain_arithmetic(Arithmetic arithmetic, float x, float y) {
  switch (arithmetic) {
    case Arithmetic::add: return x + y;
    case Arithmetic::subtract: return x - y;
    case Arithmetic::multiply: return x * y;
    case Arithmetic::divide: return x / y;
    case Arithmetic::minimum: return std::isunordered(x, y) ? not_a_number : std::min(x, y);
    default: return std::isunordered(x, y) ? not_a_number : std::max(x, y);
  }
}

float broadcast_element(const FloatOperand& operand, Dims shape, std::int64_t index) {
  std::int64_t at = 0;
  std::int64_t stride = 1;
  for (std::size_t back = 1; back <= operand.shape.size(); ++back) {
    const std::int64_t size = operand.shape[operand.shape.size() - back];
    at += index % shape[shape.size() - back] % size * stride;
    index /= shape[shape.size() - back];
    stride *= size;
  }
  return operand.elements[static_cast<std::size_t>(at)];
}

std::vector<float> numbers_with_nan(Dims shape, std::uint32_t seed) {
  std::vector<float> numbers = whole_numbers<float>(static_cast<std::size_t>(element_count(shape)), seed);
  if (numbers.size() > seed) numbers[seed] = not_a_number;
  return numbers;
}

TEST_CASE("tuned arithmetic equals its twin for every way to broadcast") {
  const std::vector<std::array<Shape, 3>> cases{
      {{{}, {}, {}}},          {{{2, 7}, {2, 7}, {2, 7}}},       {{{3, 5}, {}, {3, 5}}},
      {{{1}, {2, 9}, {2, 9}}}, {{{2, 3, 6}, {6}, {2, 3, 6}}},    {{{2, 1, 5}, {3, 1}, {2, 3, 5}}},
      {{{0, 3}, {3}, {0, 3}}}, {{{4, 1}, {2, 1, 1}, {2, 4, 1}}},
  };
  for (const auto& [a_shape, b_shape, shape] : cases) {
    const std::vector<float> a = numbers_with_nan(a_shape, 1);
    const std::vector<float> b = numbers_with_nan(b_shape, 2);
    for (int kind = 0; kind <= static_cast<int>(Arithmetic::maximum); ++kind) {
      std::vector<float> output(static_cast<std::size_t>(element_count(shape)));
      combine(Arithmetic(kind), {a, a_shape}, {b, b_shape}, shape, {-9, 11}, output);
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < output.size(); ++i) {
        const float plain = plain_arithmetic(Arithmetic(kind), broadcast_element({a, a_shape}, shape, i),
                                             broadcast_element({b, b_shape}, shape, i));
        wrong += std::isnan(plain) ? !std::isnan(output[i]) : output[i] != std::clamp(plain, -9.0F, 11.0F);
      }
      CHECK_MESSAGE(wrong == 0, shape_text(a_shape), " and ", shape_text(b_shape), ", kind ", kind);
    }
  }
}

TEST_CASE("clamping in place keeps NaN") {
  std::vector<float> values{-1, not_a_number, 3, 7, 9};
  clamp_each(values, {0, 6}, values);
  CHECK(std::isnan(values[1]));
  values[1] = 1;
  CHECK(values == std::vector<float>{0, 1, 3, 6, 6});
}

}  // namespace
}  // namespace tl::kernels::testing
