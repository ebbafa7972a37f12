#include "runtime/running.h"

namespace tl::runtime::testing {
namespace {

using namespace prim;

const TensorType scalar_index{DType::int64, Shape{}};

std::string first_result(Plan& plan, const Tensors& inputs, const RunControl& control = {}) {
  State state;
  return text_of(execute(plan, inputs, state, control).front());
}

// relu(x × transposed weights + bias), with the product as a second result if asked for.
Program dense_layer(int& loads, bool shows_product) {
  Builder b;
  const Var x = b.parameter({DType::float32, Shape{1, 2}});
  const Var weights = b.lazy_constant({DType::float16, Shape{200, 2}}, [&loads] {
    ++loads;
    Reals values(400);
    std::ranges::copy(Reals{1, 2, -3, -4}, values.begin());
    return floats(values, Shape{200, 2}, DType::float16);
  });
  const Var product = b.emit(MatMul{}, {x, b.transpose(b.convert(weights, DType::float32), {1, 0})});
  b.unary(UnaryOp::exp, product);
  const Var y = b.unary(UnaryOp::relu, b.add(product, b.constant(floats(Reals(200, 5)))));
  return b.finish(shows_product ? Vars{y, product} : Vars{y});
}

TEST_CASE("a plan folds weights once, drops dead steps and fuses the rest") {
  int loads = 0;
  Plan plan(dense_layer(loads, false), {});
  CHECK(plan.blocks[0].size() == 1);
  CHECK(first_result(plan, {floats({1, 1}, Shape{1, 2})}).starts_with("1×200: 8 0 5 "));
  CHECK(first_result(plan, {floats({0, -3}, Shape{1, 2})}).starts_with("1×200: 0 17 5 "));
  CHECK(loads == 1);
}

TEST_CASE("a value that is read elsewhere is neither fused away nor overwritten") {
  int loads = 0;
  Plan plan(dense_layer(loads, true), {});
  State state;
  const Tensors results = execute(plan, {floats({1, 1}, Shape{1, 2})}, state);
  CHECK(text_of(results[0]).starts_with("1×200: 8 0 5 "));
  CHECK(text_of(results[1]).starts_with("1×200: 3 -7 0 "));
}

TEST_CASE("memory is freed as the run goes, and limited") {
  Builder b;
  Var x = b.parameter({DType::float32, Shape{1000}});
  b.exchange_node({7});
  for (int i = 0; i < 20; ++i) x = b.unary(UnaryOp::negate, x);
  const Program program = b.finish({x});
  const Tensors inputs{seeded(DType::float32, {1000}, 1)};
  Plan roomy(program, {.reference = true, .memory_limit = 8000});
  CHECK(first_result(roomy, inputs) == text_of(inputs[0]));
  CHECK(first_result(roomy, inputs) == text_of(inputs[0]));
  Plan tight(program, {.reference = true, .memory_limit = 7999, .name_node = [](NodeId node) {
                         return concat("n", node.index);
                       }});
  CHECK_FAILS(first_result(tight, inputs), "over-limit", "node n7");
}

TEST_CASE("only the branch that is taken can fail") {
  Builder b;
  const Var selector = b.parameter(scalar_index);
  const Var outer = b.add(selector, 10);
  Plan plan(b.finish(b.branch(selector, 2,
                              [&](std::size_t index) {
                                const Var zeros = b.constant(Tensor(DType::int64, {5000}));
                                if (index == 0) return Vars{b.multiply(outer, 2)};
                                return Vars{b.reduce(ReduceOp::sum, b.divide(zeros, zeros), {0}, false)};
                              })),
            {});
  CHECK(first_result(plan, {longs({0}, Shape{})}) == "scalar: 20");
  CHECK_FAILS(first_result(plan, {longs({1}, Shape{})}), "unpredictable", "zero");
  CHECK_FAILS(first_result(plan, {longs({2}, Shape{})}), "unpredictable", "no branch 2");
}

TEST_CASE("a loop carries values, scans, reads outer ones and stops at its limit") {
  Builder b;
  const Var count = b.parameter(scalar_index);
  const Var start = b.add(b.parameter({DType::float32, Shape{1}}), 1);
  const auto body = [&](Var /*step*/, const Vars& carried) { return Vars{b.add(carried[0], start), carried[0]}; };
  Plan plan(b.finish({b.repeat(count, {start}, body, {{0, true}})[1]}), {});
  const auto inputs = [](std::int64_t steps) { return Tensors{longs({steps}, Shape{}), floats({1})}; };
  CHECK(first_result(plan, inputs(3), {.loop_limit = 3}) == "3: 6 4 2");
  CHECK(first_result(plan, inputs(0)) == "0:");
  CHECK_FAILS(first_result(plan, inputs(4), {.loop_limit = 3}), "over-limit", "3 steps");
}

TEST_CASE("state lasts from run to run, and a failed run leaves it alone") {
  Builder b;
  const Var x = b.parameter(scalar_index);
  const Var total = b.add(b.read_state("total", scalar_index, b.index(100)), x);
  b.write_state("total", total);
  b.require(b.less(x, 10), "x is too large");
  Plan plan(b.finish({total}), {});
  State state;
  const auto add = [&](std::int64_t value) { return execute(plan, {longs({value}, Shape{})}, state)[0].integer_at(0); };
  CHECK(add(1) == 101);
  CHECK_FAILS(add(50), "unpredictable", "x is too large");
  CHECK(add(2) == 103);
}

TEST_CASE("progress counts up to the total, and can end the run") {
  Builder b;
  Plan plan(b.finish({b.unary(UnaryOp::exp, b.unary(UnaryOp::sin, b.parameter({DType::float32, Shape{1}})))}),
            {.reference = true});
  std::string calls;
  const auto note = [&](std::uint64_t done, std::uint64_t total) { calls += concat(done, "/", total, " "); };
  CHECK(first_result(plan, {floats({0})}, {.progress = note}) == "1: 1");
  CHECK(calls == "1/2 2/2 ");
  const auto cancel = [](std::uint64_t, std::uint64_t) { fail_usage("cancelled"); };
  CHECK_FAILS(first_result(plan, {floats({0})}, {.progress = cancel}), "usage", "cancelled");
}

}  // namespace
}  // namespace tl::runtime::testing
