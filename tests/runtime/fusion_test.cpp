// Seeded small networks, fused against unfused. The plain kernels are held to the specifications in the files beside
// it.
#include <cmath>
#include <random>

#include "program/composite/layers.h"
#include "runtime/running.h"

namespace tl::runtime::testing {
namespace {

using namespace prim;

class Networks {
 public:
  explicit Networks(std::uint32_t seed) : random_(seed) {}

  // Whole numbers and halves, so that every order of summing is exact.
  Var floats() {
    Var x = input(DType::float32, {1 + below(2), 1 + below(11), 1 + below(11), channels()});
    for (std::int64_t layer = 0, count = 1 + below(2); layer < count; ++layer) {
      const Var before = x;
      x = below(4) == 0 ? pool(x, flag() ? PoolOp::max : PoolOp::sum) : convolve(x, {});
      if (flag()) x = b.multiply(x, b.multiply(per_channel(x), 0.5));
      if (flag()) x = flag() ? b.add(per_channel(x), x) : b.subtract(x, per_channel(x));
      if (flag()) x = b.minimum(b.maximum(-9, x), flag() ? 40 : -12);
      if (flag() && b.dims(x) == b.dims(before)) x = b.add(x, before);
      if (flag()) x = b.subtract(x, b.reduce(flag() ? ReduceOp::sum : ReduceOp::max, x, {below(4)}, true));
      if (below(4) == 0) {
        const Var high = b.scalar_like(x, flag() ? 8 : -24);
        x = b.emit(FakeQuantize{33}, {x, b.scalar_like(x, -8), high, b.scalar_like(x, -4), b.scalar_like(x, 12)});
      }
      if (flag()) x = b.round(x, static_cast<Rounding>(below(7)));
      x = b.clamp(x, -20, 30);
      if (below(4) == 0) results.push_back(x);
    }
    if (flag()) x = b.concat({x, b.pad(x, {0, 0, 0, 1}, {0, 0, 0, 2})}, 3);
    if (flag()) x = b.transpose(x, {0, 3, 1, 2});
    if (flag()) x = b.emit(MatMul{.transpose_b = true}, {x, x});
    return flag() ? b.reshape(x, {-1}) : x;
  }

  Var integers() {
    const DType dtype = flag() ? DType::int8 : DType::uint8;
    Var x = input(dtype, {1, 1 + below(9), 1 + below(9), channels()}, 127);
    if (flag()) x = pool(x, PoolOp::max);
    x = convolve(x, b.constant(seeded(dtype, {}, random_(), 100)));
    Integers multipliers;
    Integers shifts;
    for (std::int64_t i = 0; i < b.dim(x, -1); ++i) {
      // A power of two makes ties common.
      multipliers.push_back((1 << 30) + (flag() ? 0 : below(1 << 30)));
      shifts.push_back(28 + below(14));
    }
    x = b.emit(Rescale{static_cast<RescaleRounding>(below(3))},
               {x, b.constant(testing::integers(DType::int32, multipliers)),
                b.constant(testing::integers(DType::int8, shifts))});
    if (flag()) return x;
    if (below(3) == 0) x = b.gather(b.constant(seeded(DType::int32, {256}, random_(), 300)), b.convert(x, dtype), 0);
    if (flag()) x = b.select(b.less(x, 3), b.maximum(x, -70), b.divide(x, 3));
    x = b.emit(Convert{dtype, {}, flag() ? Overflow::saturate : Overflow::wrap}, {b.add(x, 5)});
    if (flag()) x = b.reduce(ReduceOp::sum, b.convert(x, DType::int32), {1, 2}, false);
    return x;
  }

  Builder b;
  Tensors inputs;
  Vars results;

 private:
  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(random_() >> 8U) % count; }
  bool flag() { return below(2) == 0; }
  std::int64_t channels() { return flag() ? 16 + 4 * below(3) : 1 + below(9); }

  Var input(DType dtype, const Shape& shape, int largest = 4) {
    inputs.push_back(seeded(dtype, shape, random_(), largest));
    return b.parameter(inputs.back().type());
  }

  Var per_channel(Var x) { return b.constant(seeded(DType::float32, {b.dim(x, -1)}, random_(), 3)); }

  Window window() {
    if (flag()) return {.padding = Padding::same_upper};
    return {{1 + below(2), 1 + below(3)}, {1 + below(2), 1 + below(2)}, {2 + below(2), 2}, {2, 2 + below(2)}};
  }

  Var pool(Var x, PoolOp op) { return b.emit(Pool{op, {1 + below(3), 1 + below(3)}, window()}, {x}); }

  Var convolve(Var x, Var zero_point) {
    if (below(3) == 0)
      x = b.pad(x, {0, below(3), 1, 0}, {0, 1, below(3), 0}, PadMode::constant, flag() ? zero_point : Var{});
    const std::int64_t depth = b.dim(x, -1);
    const std::int64_t groups = below(3) == 0 ? depth : depth % 2 == 0 && below(4) == 0 ? 2 : 1;
    const std::int64_t outputs = groups == 1 ? channels() : groups * (1 + below(2));
    const bool is_square = flag();
    const Shape shape{outputs, is_square ? 3 : 1 + below(3), is_square ? 3 : 1 + below(3), depth / groups};
    const Var weights = b.constant(seeded(b.dtype(x), shape, random_(), zero_point ? 127 : 2));
    const Var bias = b.constant(seeded(zero_point ? DType::int32 : DType::float32, {outputs}, random_()));
    return b.emit(Conv{window(), groups}, {x, weights, bias, zero_point});
  }

  std::minstd_rand random_;
};

Tensors results_of(const Program& program, const Tensors& inputs, bool reference) {
  Plan plan(program, {.reference = reference});
  State state;
  execute(plan, inputs, state);
  // What the first run left in the arena must not matter.
  return execute(plan, inputs, state);
}

TEST_CASE("fused networks equal unfused ones") {
  for (std::uint32_t seed = 1; seed <= 240; ++seed) {
    INFO("seed ", seed);
    Networks networks(seed * 7919);
    const Var last = seed % 2 == 0 ? networks.floats() : networks.integers();
    networks.results.push_back(last);
    const Program program = networks.b.finish(networks.results);
    const Tensors fused = results_of(program, networks.inputs, false);
    const Tensors plain = results_of(program, networks.inputs, true);
    for (std::size_t i = 0; i < plain.size(); ++i) {
      CHECK(fused[i].type() == plain[i].type());
      CHECK(std::ranges::equal(fused[i].to_reals(), plain[i].to_reals(),
                               [](double a, double b) { return units_apart(a, b) == 0; }));
    }
  }
}

TEST_CASE("a 3×3 convolution of an infinity is infinite, whichever way it is computed") {
  Builder b;
  Tensor x = seeded(DType::float32, {1, 6, 6, 16}, 1);
  x.set_real((2 * 6 + 2) * 16, infinity);
  const Var weights = b.constant(floats(Reals(16 * 9 * 16, 1), Shape{16, 3, 3, 16}));
  const Program program = b.finish({b.emit(Conv{}, {b.parameter(x.type()), weights})});
  const Tensor y = results_of(program, {x}, false)[0];
  CHECK(std::ranges::count(y.to_reals(), infinity) == 9 * 16);
  CHECK(text_of(y) == text_of(results_of(program, {x}, true)[0]));
}

TEST_CASE("the vector functions are within three units in the last place of the C library's") {
  Reals values{0, -0.0, infinity, -infinity, not_a_number};
  for (double size = 1e-40; size < 200; size *= size < 0.01 ? 3 : 1.002) values.insert(values.end(), {size, -size});
  const Tensor x = floats(values);
  const std::pair<UnaryOp, double (*)(double)> functions[] = {
      {UnaryOp::exp, [](double v) { return std::exp(v); }},
      {UnaryOp::tanh, [](double v) { return std::tanh(v); }},
      {UnaryOp::erf, [](double v) { return std::erf(v); }},
      {UnaryOp::sigmoid, [](double v) { return 1 / (1 + std::exp(-v)); }}};
  for (const auto& [op, function] : functions) {
    Builder b;
    const Tensor y = results_of(b.finish({b.unary(op, b.parameter(x.type()))}), {x}, false)[0];
    double worst = 0;
    for (std::size_t i = 0; i < y.size(); ++i)
      worst = std::max(worst, units_apart(y.real_at(i), function(x.real_at(i))));
    CHECK(worst <= 3);
  }
}

TEST_CASE("an error in a fused step names the node that it arose in") {
  Builder b;
  const Var x = b.parameter({DType::int32, Shape{2}});
  b.exchange_node({1});
  const Var less = b.subtract(x, 1);
  b.exchange_node({2});
  Plan plan(b.finish({b.divide(x, less)}), {.name_node = [](NodeId node) { return concat("n", node.index); }});
  CHECK(plan.blocks[0].size() == 1);
  State state;
  CHECK_FAILS(execute(plan, {integers(DType::int32, {3, 1})}, state), "unpredictable", "node n2");
}

TEST_CASE("a requirement is dropped only where the ranges prove it") {
  const auto plan_for = [](double highest) {
    Builder b;
    const Var x = b.add(b.convert(b.parameter({DType::int8, Shape{1}}), DType::int32), 1);
    b.require(b.equal(x, b.clamp(x, -127, highest)), "too large");
    return std::make_unique<Plan>(b.finish({x}), PlanOptions{});
  };
  CHECK(plan_for(128)->blocks[0].size() == 1);
  State state;
  CHECK_FAILS(execute(*plan_for(127), {integers(DType::int8, {127})}, state), "unpredictable", "too large");
}

TEST_CASE("a pad that crops all of its input gives its value") {
  Builder b;
  const Var x = b.parameter({DType::float32, Shape{1}});
  const Program program = b.finish({b.pad(x, {1}, {-1}, PadMode::constant, b.scalar_like(x, 7))});
  CHECK(text_of(results_of(program, {floats({3})}, false)[0]) == "1: 7");
}

TEST_CASE("a rescale may have a shift for each pixel") {
  Builder b;
  const Var x = b.convert(b.parameter({DType::int8, Shape{2, 2}}), DType::int32);
  const Var shifts = b.constant(integers(DType::int8, {1, 2}, Shape{2, 1}));
  const Program program = b.finish({b.emit(Rescale{}, {x, b.scalar_like(x, 1), shifts})});
  CHECK(text_of(results_of(program, {integers(DType::int8, {8, 9, 8, 10}, Shape{2, 2})}, false)[0]) == "2×2: 4 5 2 3");
}

TEST_CASE("weights that many steps share are not held once for each") {
  Builder b;
  Var x = b.parameter({DType::float32, Shape{1, 64}});
  const Var weights = b.constant(Tensor(DType::float32, {64, 64}));
  for (int step = 0; step < 100; ++step) x = b.emit(MatMul{}, {x, weights});
  Plan plan(b.finish({x}), {.memory_limit = 400'000});
  State state;
  CHECK(execute(plan, {seeded(DType::float32, {1, 64}, 1)}, state)[0] == Tensor(DType::float32, {1, 64}));
}

TEST_CASE("values between kernels share one arena") {
  Builder b;
  Var x = b.parameter({DType::float32, Shape{1, 8, 8, 16}});
  for (std::uint32_t layer = 0; layer < 12; ++layer) {
    x = b.emit(Conv{}, {x, b.constant(seeded(DType::float32, {16, 1, 1, 16}, layer))});
  }
  const Plan plan(b.finish({x}), {});
  CHECK(plan.arena->value_bytes() == 2 * 8 * 8 * 16 * sizeof(float));
  CHECK(plan.arena->live_bytes() == plan.arena->value_bytes());
}

}  // namespace
}  // namespace tl::runtime::testing
