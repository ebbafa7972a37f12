#include <cmath>

#include "runtime/running.h"

namespace tl::runtime::testing {
namespace {

using namespace prim;

constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t greatest = std::numeric_limits<std::int64_t>::max();

Tensor bytes(const Integers& values) { return integers(DType::int8, values); }

TEST_CASE("activations give their tabulated values") {
  const auto at_minus_one = [](Unary unary) { return run(unary, {floats({-1})}).real_at(0); };
  CHECK(at_minus_one({UnaryOp::sigmoid}) == doctest::Approx(0.26894142));
  CHECK(at_minus_one({UnaryOp::softplus}) == doctest::Approx(0.31326169));
  CHECK(at_minus_one({UnaryOp::mish}) == doctest::Approx(-0.30340146));
  CHECK(at_minus_one({UnaryOp::gelu}) == doctest::Approx(-0.15865525));
  CHECK(at_minus_one({UnaryOp::gelu_tanh}) == doctest::Approx(-0.15880801));
  CHECK(at_minus_one({UnaryOp::hard_swish}) == doctest::Approx(-1.0 / 3));
  CHECK(at_minus_one({UnaryOp::elu, 2}) == doctest::Approx(-1.26424112));
  CHECK(result_of(Unary{UnaryOp::softplus}, {floats({1000, -1000})}) == "2: 1000 0");
  CHECK(result_of(Unary{UnaryOp::leaky_relu, 26.0 / 256}, {floats({-10, 3})}) == "2: -1.015625 3");
  CHECK(result_of(Unary{UnaryOp::relu}, {floats({-1, not_a_number, 2})}) == "3: 0 NaN 2");
}

TEST_CASE("each rounding treats ties in its own way") {
  const auto rounded = [](Rounding rounding) {
    return result_of(Convert{DType::int8, rounding}, {floats({-2.5, -1.5, 0.49999997, 1.5, 2.5, 2.7})});
  };
  CHECK(rounded(Rounding::half_even) == "6: -2 -2 0 2 2 3");
  CHECK(rounded(Rounding::half_away) == "6: -3 -2 0 2 3 3");
  CHECK(rounded(Rounding::half_up) == "6: -2 -1 0 2 3 3");
  CHECK(rounded(Rounding::half_down) == "6: -3 -2 0 1 2 3");
  CHECK(rounded(Rounding::toward_zero) == "6: -2 -1 0 1 2 2");
}

TEST_CASE("conversions saturate, wrap or refuse") {
  const Tensor wild = floats({not_a_number, infinity, -infinity, 1e19});
  CHECK(run(Convert{DType::int64}, {wild}) == longs({0, greatest, least, greatest}));
  CHECK(result_of(Convert{DType::uint64}, {wild}) == "4: 0 18446744073709551615 0 9999999980506447872");
  CHECK(result_of(Convert{DType::uint8}, {bytes({-1})}) == "1: 255");
  CHECK(result_of(Convert{.to = DType::int4, .overflow = Overflow::saturate}, {bytes({-9, 8})}) == "2: -8 7");
  CHECK_FAILS(run(Convert{.to = DType::uint8, .overflow = Overflow::unpredictable}, {bytes({-1})}), "unpredictable",
              "uint8");
  CHECK(result_of(Convert{DType::float16}, {floats({2049, 2051, 65520})}) == "3: 2048 2052 Infinity");
  CHECK(result_of(Convert{.to = DType::float8_e4m3fn, .overflow = Overflow::saturate}, {floats({-1000})}) == "1: -448");
  // Rounding to double first would land on a tie, and then on the even neighbour below.
  const std::int64_t past_tie = (std::int64_t{1} << 60) + (std::int64_t{1} << 36) + 1;
  CHECK(run(Convert{DType::float32}, {longs({past_tie})}).real_at(0) == 0x1.000002p60);
}

TEST_CASE("integer arithmetic follows its overflow rule at every width") {
  CHECK(result_of(Binary{BinaryOp::add}, {bytes({127}), bytes({1})}) == "1: -128");
  CHECK(result_of(Binary{BinaryOp::multiply, Overflow::saturate}, {bytes({100, -100}), bytes({2})}) == "2: 127 -128");
  const Tensor ends = longs({least, greatest});
  CHECK(run(Binary{BinaryOp::add, Overflow::saturate}, {ends, longs({-1, 1})}) == ends);
  CHECK(run(Binary{BinaryOp::subtract, Overflow::saturate}, {ends, longs({1, -1})}) == ends);
  CHECK(run(Binary{BinaryOp::multiply, Overflow::saturate}, {ends, longs({2})}) == ends);
  CHECK(run(Binary{BinaryOp::divide}, {ends, longs({-1})}) == longs({least, -greatest}));
  CHECK(run(Binary{BinaryOp::remainder}, {ends, longs({-1})}) == longs({0, 0}));
  CHECK_FAILS(run(Unary{.op = UnaryOp::abs, .overflow = Overflow::unpredictable}, {bytes({-128})}), "unpredictable",
              "overflows int8");
  CHECK_FAILS(run(Binary{BinaryOp::divide}, {bytes({1}), bytes({0})}), "unpredictable", "zero");
  const Tensors huge{integers(DType::uint64, {-1}), integers(DType::uint64, {2})};
  CHECK(result_of(Binary{BinaryOp::divide}, huge) == "1: 9223372036854775807");
  CHECK(result_of(Binary{BinaryOp::greater}, huge) == "1: true");
}

TEST_CASE("division, powers and shifts agree with C and Python") {
  const Tensors signs{bytes({7, -7, 7, -7}), bytes({2, 2, -2, -2})};
  CHECK(result_of(Binary{BinaryOp::divide}, signs) == "4: 3 -3 -3 3");
  CHECK(result_of(Binary{BinaryOp::floor_divide}, signs) == "4: 3 -4 -4 3");
  CHECK(result_of(Binary{BinaryOp::remainder}, signs) == "4: 1 -1 1 -1");
  CHECK(result_of(Binary{BinaryOp::floor_remainder}, signs) == "4: 1 1 -1 -1");
  CHECK(result_of(Binary{BinaryOp::floor_remainder}, {floats({-7, 7}), floats({2, -2})}) == "2: 1 -1");
  CHECK(result_of(Binary{BinaryOp::power}, {bytes({3, -1, 2, 0}), bytes({4, -3, -1, 0})}) == "4: 81 -1 0 1");
  const Tensors shifts{bytes({-127}), bytes({1, 8, 100, -1})};
  CHECK(result_of(Binary{BinaryOp::shift_left}, shifts) == "4: 2 0 0 0");
  CHECK(result_of(Binary{BinaryOp::shift_right}, shifts) == "4: -64 -1 -1 0");
  CHECK(result_of(Binary{BinaryOp::shift_right_logical}, shifts) == "4: 64 0 0 0");
  CHECK(result_of(Unary{UnaryOp::count_leading_zeros}, {integers(DType::int32, {0, 1, -1})}) == "3: 32 31 0");
  CHECK(result_of(Unary{UnaryOp::bitwise_not}, {integers(DType::boolean, {0, 1})}) == "2: true false");
}

TEST_CASE("NaN is propagated or ignored as asked") {
  const Tensors pair{floats({not_a_number, 1, not_a_number}), floats({2, not_a_number, not_a_number})};
  CHECK(result_of(Binary{BinaryOp::maximum}, pair) == "3: NaN NaN NaN");
  CHECK(result_of(Binary{.op = BinaryOp::minimum, .nan = NanMode::ignore}, pair) == "3: 2 1 NaN");
  CHECK(result_of(Binary{BinaryOp::greater_equal}, pair) == "3: false false false");
  CHECK(result_of(Clamp{0, 6, NanMode::ignore}, {floats({not_a_number, 7})}) == "2: 0 6");
  CHECK(result_of(Clamp{-1.5, infinity}, {bytes({-5, 127})}) == "2: -1 127");
}

TEST_CASE("operands broadcast across chunks, at rank 0 and when empty") {
  const Tensor column = seeded(DType::int32, {100, 1}, 1);
  const Tensor row = seeded(DType::int32, {7}, 2);
  Integers differences;
  for (std::size_t i = 0; i < 700; ++i) differences.push_back(column.integer_at(i / 7) - row.integer_at(i % 7));
  CHECK(run(Binary{BinaryOp::subtract}, {column, row}).to_integers() == differences);
  CHECK(result_of(Binary{BinaryOp::add}, {floats({1}, Shape{}), floats({2}, Shape{})}) == "scalar: 3");
  CHECK(result_of(Binary{BinaryOp::add}, {floats({}, Shape{0, 2}), floats({1, 2})}) == "0×2:");
  CHECK(result_of(Select{}, {integers(DType::boolean, {1, 0}, Shape{2, 1}), floats({1, 2}), floats({9})}) ==
        "2×2: 1 2 9 9");
}

TEST_CASE("the three rescales round as their definitions do") {
  const auto rescaled = [](RescaleRounding rounding, std::int64_t shift) {
    const Tensor x = integers(DType::int32, {1, -1, 2, -2, 5, -6});
    return result_of(Rescale{rounding}, {x, integers(DType::int32, {1 << 30}), bytes({shift})});
  };
  // A quarter of each: 0.25 -0.25 0.5 -0.5 1.25 -1.5
  CHECK(rescaled(RescaleRounding::single, 32) == "6: 0 0 1 0 1 -1");
  CHECK(rescaled(RescaleRounding::twice, 32) == "6: 1 0 1 -1 2 -2");
  CHECK(rescaled(RescaleRounding::high_multiply, 32) == "6: 1 0 1 -1 2 -2");
  CHECK(rescaled(RescaleRounding::high_multiply, 29) == "6: 2 -2 4 -4 10 -12");
  CHECK_FAILS(rescaled(RescaleRounding::single, 63), "unpredictable", "shift of 63");
}

TEST_CASE("fake quantisation snaps to its levels") {
  CHECK(result_of(FakeQuantize{5}, {floats({-1, 0.5, 1.5, 2.6, 9}), floats({0}), floats({4}), floats({10}),
                                    floats({18})}) == "5: 10 10 14 16 18");
}

}  // namespace
}  // namespace tl::runtime::testing
