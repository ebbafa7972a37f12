// Expected elements are NumPy's, or the examples in TensorFlow's documentation of the same operators.
#include "program/building.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::testing {
namespace {

using prim::Integers;

TEST_CASE("a strided slice obeys its masks") {
  Builder b;
  // x[-1, None, ..., ::-2]
  const Var y = strided_slice(b, counting(b, {2, 3, 4}), b.list({-1, 0, 0, 0}), b.list({0, 0, 0, 0}),
                              b.list({1, 1, 1, -2}), {.begin = 8, .end = 8, .ellipsis = 4, .new_axis = 2, .shrink = 1});
  CHECK(b.dims(y) == Shape{1, 3, 2});
  CHECK(b.integers(y) == Integers{15, 13, 19, 17, 23, 21});
}

TEST_CASE("space goes to depth and to the batch, and back") {
  Builder b;
  const Var x = counting(b, {1, 2, 2, 2});
  CHECK(b.integers(space_to_depth(b, x, 2, BlockOrder::blocks_first)) == Integers{0, 1, 2, 3, 4, 5, 6, 7});
  const Var deep = space_to_depth(b, x, 2, BlockOrder::depth_first);
  CHECK(b.integers(deep) == Integers{0, 2, 4, 6, 1, 3, 5, 7});
  CHECK(b.tensor(depth_to_space(b, deep, 2, BlockOrder::depth_first)) == b.tensor(x));
  const Var batched = space_to_batch(b, input(b, {2, 3, 4, 5}), {2, 3}, {1, 0}, {0, 2});
  CHECK(b.dims(batched) == Shape{12, 2, 2, 5});
  CHECK(b.dims(batch_to_space(b, batched, {2, 3}, {1, 0}, {0, 2})) == Shape{2, 3, 4, 5});
  CHECK_FAILS(space_to_depth(b, x, 3, BlockOrder::blocks_first), "invalid", "no multiple");
}

TEST_CASE("splitting, rolling and one-hot rows") {
  Builder b;
  const Vars parts = split_sizes(b, counting(b, {6}), 0, {1, -1, 2});
  CHECK(b.integers(parts[1]) == Integers{1, 2, 3});
  CHECK(b.integers(parts[2]) == Integers{4, 5});
  CHECK_FAILS(split_sizes(b, counting(b, {6}), 0, {1, 2}), "invalid", "cannot be split");
  CHECK(b.integers(roll(b, counting(b, {4}), 0, b.index(-5))) == Integers{1, 2, 3, 0});
  CHECK(b.integers(one_hot(b, b.list({2, -1}), b.index(3), b.index(7), b.index(0), -1)) == Integers{0, 0, 7, 0, 0, 0});
}

TEST_CASE("axes come and go beside unknown ones") {
  Builder b;
  const Var x = input(b, {-1, 1, 3, 4});
  CHECK(b.dims(unsqueeze(b, squeeze(b, x, {1}), {0, -1})) == Shape{1, -1, 3, 4, 1});
  CHECK(b.dims(flatten(b, x, 1, -1)) == Shape{-1, 12});
  CHECK(b.dims(matmul(b, x, input(b, {4}))) == Shape{-1, 1, 3});
  CHECK_FAILS(squeeze(b, x, {2}), "invalid", "cannot be squeezed");
}

TEST_CASE("einsum takes diagonals, ellipses and the implicit form") {
  Builder b;
  CHECK(b.integers(einsum(b, "ii", {counting(b, {3, 3})})) == Integers{12});
  CHECK(b.integers(einsum(b, "ba", {counting(b, {2, 2})})) == Integers{0, 2, 1, 3});
  CHECK(b.dims(einsum(b, "...ij, ...jk -> k...i", {input(b, {7, 1, 2, 3}), input(b, {5, 3, 4})})) == Shape{4, 7, 5, 2});
  CHECK_FAILS(einsum(b, "ij->k", {input(b, {2, 3})}), "invalid", "in no operand");
}

}  // namespace
}  // namespace tl::testing
