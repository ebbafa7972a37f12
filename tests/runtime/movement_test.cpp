#include "runtime/running.h"

namespace tl::runtime::testing {
namespace {

using namespace prim;

Tensor two_by_three() { return floats({1, 2, 3, 4, 5, 6}, Shape{2, 3}); }

TEST_CASE("reshaping, slicing, joining and repeating agree with NumPy") {
  const Tensor x = two_by_three();
  CHECK(result_of(Reshape{}, {x, longs({-1, 2})}) == "3×2: 1 2 3 4 5 6");
  CHECK(result_of(Transpose{{1, 0}}, {x}) == "3×2: 1 4 2 5 3 6");
  CHECK(result_of(Slice{{1}}, {x, longs({-1}), longs({slice_reverse_end}), longs({-2})}) == "2×2: 3 1 6 4");
  CHECK(result_of(Slice{{0}}, {x, longs({1}), longs({slice_end}), longs({slice_end})}) == "1×3: 4 5 6");
  CHECK(result_of(Concat{1}, {floats({7, 8}, Shape{2, 1}), floats({}, Shape{2, 0}), x}) == "2×4: 7 1 2 3 8 4 5 6");
  CHECK(result_of(Tile{}, {floats({1, 2}, Shape{2, 1}), longs({2, 2})}) == "4×2: 1 1 2 2 1 1 2 2");
  CHECK(result_of(Broadcast{}, {floats({1, 2}), longs({2, 1})}) == "2×2: 1 2 1 2");
  CHECK(result_of(prim::Range{}, {longs({5}), longs({0}), longs({-2})}) == "3: 5 3 1");
}

TEST_CASE("each padding mode agrees with NumPy") {
  const auto padded = [](PadMode mode, std::int64_t before, std::int64_t after) {
    return result_of(Pad{mode}, {floats({1, 2, 3}), longs({before}), longs({after})});
  };
  CHECK(padded(PadMode::edge, 2, 1) == "6: 1 1 1 2 3 3");
  CHECK(padded(PadMode::reflect, 2, 2) == "7: 3 2 1 2 3 2 1");
  CHECK(padded(PadMode::symmetric, 2, 3) == "8: 2 1 1 2 3 3 2 1");
  CHECK(padded(PadMode::reflect, -1, 2) == "4: 2 3 2 1");
  CHECK(padded(PadMode::constant, -4, 3) == "2: 0 0");
  CHECK(result_of(Pad{}, {two_by_three(), longs({1, -1}), longs({0, 1}), floats({9})}) == "3×3: 9 9 9 2 3 9 5 6 9");
}

TEST_CASE("gathers follow their rule for a bad index") {
  const Tensor x = two_by_three();
  CHECK(result_of(Gather{1}, {x, longs({-1, 0})}) == "2×2: 3 1 6 4");
  CHECK(result_of(Gather{1, 1}, {x, longs({2, 1, 0, 0}, Shape{2, 2})}) == "2×2: 3 2 4 4");
  CHECK(result_of(Gather{1, 0, BadIndex::zero}, {x, longs({-1, 3, 1})}) == "2×3: 0 0 2 0 0 5");
  CHECK_FAILS(run(Gather{}, {x, longs({2})}), "unpredictable", "index 2");
  CHECK(result_of(GatherElements{0}, {x, longs({1, 0}, Shape{1, 2})}) == "1×2: 4 2");
  CHECK(result_of(GatherNd{}, {x, longs({1, 2, 0, 1}, Shape{2, 2})}) == "2: 6 2");
  CHECK(result_of(GatherNd{1}, {x, longs({2, 0}, Shape{2, 1})}) == "2: 3 4");
  CHECK(result_of(NonZero{}, {floats({0, 1, 2, 0}, Shape{2, 2})}) == "2×2: 0 1 1 0");
}

TEST_CASE("scatters apply their updates in order") {
  const Tensors twice{two_by_three(), longs({1, 1}, Shape{1, 2}), floats({10, 20}, Shape{1, 2})};
  CHECK(result_of(ScatterElements{1}, twice) == "2×3: 1 20 3 4 5 6");
  CHECK(result_of(ScatterElements{1, ScatterOp::add}, twice) == "2×3: 1 32 3 4 5 6");
  CHECK_FAILS(run(ScatterElements{1, ScatterOp::replace_once}, twice), "unpredictable", "same index");
  CHECK(result_of(ScatterNd{ScatterOp::maximum}, {two_by_three(), longs({1}), floats({0, 9, 0})}) ==
        "2×3: 1 2 3 4 9 6");
}

TEST_CASE("reductions work along any axes, and on none") {
  const Tensor x = floats({1, 2, 3, 4, 5, 6, 7, 8}, Shape{2, 2, 2});
  CHECK(result_of(Reduce{ReduceOp::sum, {0, 2}}, {x}) == "2: 14 22");
  CHECK(result_of(Reduce{ReduceOp::product, {1}, true}, {x}) == "2×1×2: 3 8 35 48");
  CHECK(result_of(Reduce{ReduceOp::mean, {0}}, {integers(DType::int8, {-128, -127})}) == "scalar: -127");
  CHECK(result_of(Reduce{ReduceOp::min, {0}}, {floats({3, -2, -1})}) == "scalar: -2");
  CHECK(result_of(Reduce{ReduceOp::all, {1}}, {integers(DType::boolean, {1, 0, 1, 1}, Shape{2, 2})}) ==
        "2: false true");
  const Tensor empty = floats({}, Shape{1, 0});
  CHECK(result_of(Reduce{ReduceOp::max, {1}}, {empty}) == "1: -Infinity");
  CHECK(result_of(Reduce{ReduceOp::mean, {1}}, {empty}) == "1: NaN");
  CHECK(result_of(Reduce{ReduceOp::product, {1}}, {empty}) == "1: 1");
  CHECK_FAILS(run(Reduce{.axes = {0}, .overflow = Overflow::unpredictable}, {integers(DType::int8, {100, 100, -100})}),
              "unpredictable", "overflows");
  CHECK(result_of(CumulativeSum{0, true, true}, {floats({1, 2, 3, 4, 5, 6}, Shape{3, 2})}) == "3×2: 8 10 5 6 0 0");
}

TEST_CASE("ranking breaks ties by index and places NaN as asked") {
  const Tensor x = floats({1, 5, not_a_number, 5, -0.0, 0});
  CHECK(result_of(ArgReduce{}, {x}) == "scalar: 2");
  CHECK(result_of(ArgReduce{.nan = NanMode::ignore}, {x}) == "scalar: 1");
  CHECK(result_of(ArgReduce{.last = true, .nan = NanMode::ignore}, {x}) == "scalar: 3");
  CHECK(result_of(ArgReduce{.largest = false, .last = true, .nan = NanMode::ignore}, {x}) == "scalar: 5");
  const Tensors top = run_all(TopK{}, {x, longs({3})});
  CHECK(text_of(top[0]) == "3: NaN 5 5");
  CHECK(text_of(top[1]) == "3: 2 1 3");
  CHECK(text_of(run_all(TopK{0, false, true}, {x, longs({3})})[1]) == "3: 0 4 5");
  CHECK(result_of(TopK{0}, {floats({1, 6, 3, 4, 5, 2}, Shape{3, 2}), longs({2})}) == "2×2: 5 6 3 4");
}

TEST_CASE("softmax does not overflow") {
  CHECK(result_of(Softmax{0}, {floats({1000, 0, 1000, -infinity}, Shape{2, 2})}) == "2×2: 0.5 1 0.5 0");
  CHECK(run(Softmax{0, true}, {floats({1, 2, 3})}).real_at(0) == doctest::Approx(-2.40760596));
}

}  // namespace
}  // namespace tl::runtime::testing
