#include <algorithm>

#include "program/building.h"

namespace tl::testing {
namespace {

// The primitives of the entry block that its results need, in order.
std::string live_primitives(const Program& program) {
  Vars needed = program.blocks.front().results;
  std::vector<std::string_view> names;
  const auto& instructions = program.blocks.front().instructions;
  for (auto step = instructions.rbegin(); step != instructions.rend(); ++step) {
    if (!std::ranges::contains(needed, step->outputs.front())) continue;
    needed.insert(needed.end(), step->inputs.begin(), step->inputs.end());
    names.insert(names.begin(), name_of(step->primitive));
  }
  return join(names, " ");
}

TEST_CASE("shape arithmetic keeps the known entries of a shape") {
  Builder b;
  const Var x = input(b, {-1, 3, 8});
  const Var shape = b.shape_of(x);
  const Var heads = b.divide(b.convert(b.slice(shape, 0, 2, 3), DType::float32), 2);
  CHECK(b.dims(b.reshape(x, b.join_lists({b.slice(shape, 0, 0, 2), {2}, heads}))) == Shape{-1, 3, 2, 4});
  CHECK_FAILS(b.integers(shape), "unsupported", "not known");
}

TEST_CASE("a long chain of shape arithmetic needs no deep stack") {
  Builder b;
  Var count = b.index(0);
  const Var one = b.index(1);
  for (int i = 0; i < 20'000; ++i) count = b.add(count, one);
  CHECK(b.integer(count) == 20'000);
}

TEST_CASE("what a primitive leaves unpredictable is not folded") {
  Builder b;
  CHECK_FALSE(b.known_tensor(b.divide(b.index(1), 0)));
  CHECK_FALSE(b.known_tensor(b.gather(b.list({4, 5}), b.index(2), 0)));
  CHECK_FALSE(b.known_tensor(b.add(b.scalar(DType::int8, 100), 100)));
  CHECK(b.integer(b.binary(prim::BinaryOp::floor_divide, b.index(-7), 2)) == -4);
}

TEST_CASE("only constants that decide a shape are read") {
  Builder b;
  int reads = 0;
  const auto lazy = [&](const Tensor& tensor) {
    return b.lazy_constant(tensor.type(), [&reads, tensor] { return ++reads, tensor; });
  };
  const Var sum = b.add(input(b, {2, 3}), lazy(Tensor(DType::float32, {3})));
  CHECK(reads == 0);
  const Var target = lazy(Tensor::of_integers(DType::int32, {1}, {6}));
  CHECK(b.dims(b.reshape(sum, target)) == b.dims(b.reshape(sum, target)));
  CHECK(reads == 1);
}

TEST_CASE("a channels-first network keeps only its outermost transposes") {
  Builder b;
  const Var weights = b.constant(Tensor(DType::float32, {4, 1, 1, 4}));
  const auto conv = [&](Var x) { return b.to_channels_first(b.emit(prim::Conv{}, {b.to_channels_last(x), weights})); };
  const Var first = b.clamp(conv(input(b, {1, 4, 5, 6})), 0, 6);
  const Var joined = b.concat({b.add(conv(first), first), first}, 1);
  const Var last = conv(b.slice(joined, 1, 2, 6));
  CHECK(b.dims(last) == Shape{1, 4, 5, 6});
  CHECK(live_primitives(b.finish({last})) == "Transpose Conv Clamp Conv Binary Concat Slice Conv Transpose");
}

TEST_CASE("a loop forgets the dimensions that change") {
  Builder b;
  const Var row = input(b, {1, 3});
  const auto grow = [&](Var, const Vars& carried) { return Vars{b.concat({carried[0], row}, 0), row}; };
  const Vars results = b.repeat(b.index(4), {row}, grow, {{.axis = -1}});
  CHECK(b.dims(results[0]) == Shape{-1, 3});
  CHECK(b.dims(results[1]) == Shape{1, 12});
  const auto retype = [&](Var, const Vars& carried) { return Vars{b.convert(carried[0], DType::int8)}; };
  CHECK_FAILS(b.repeat(b.index(4), {row}, retype), "invalid", "float32 at one time and int8");
}

TEST_CASE("a branch gives what its arms agree on, or the arm that is certain") {
  Builder b;
  const Vars arms{input(b, {2, 3}), input(b, {2, 5})};
  const auto arm = [&](std::size_t index) { return Vars{arms[index]}; };
  CHECK(b.dims(b.branch(input(b, {}, DType::boolean), 2, arm)[0]) == Shape{2, -1});
  CHECK(b.branch(b.less(b.index(1), 2), 2, arm)[0] == arms[1]);
  CHECK_FAILS(b.branch(input(b, {2}, DType::boolean), 2, arm), "invalid", "2 elements");
}

}  // namespace
}  // namespace tl::testing
