// Pooling over windows. Quantised results keep the input's scale.
#include <array>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/windows.h"

namespace tl::tflite {
namespace {

using prim::PoolOp;

prim::Pool pool_of(NodeLowering& n, PoolOp op) {
  return {.op = op, .kernel = {n.integer("filter_height"), n.integer("filter_width")}, .window = window_of(n)};
}

void set_pooled(NodeLowering& n, Var y) {
  n.set_output(is_quantized(n, 0) ? clamp_stored(n.b, y, output_affine(n), activation_bounds(n)) : activate(n, y));
}

// Of the stored numbers, with ties away from zero.
Var integer_average(NodeLowering& n, Var x) {
  Builder& b = n.b;
  const prim::Pool pool = pool_of(n, PoolOp::sum);
  const Var sums = b.emit(pool, {as_int32(b, x)});
  const Var counts = pool.window.padding == prim::Padding::stated
                         ? b.scalar(DType::int32, static_cast<double>(element_count(pool.kernel)))
                         : b.emit(pool, {b.full(DType::int32, {1, b.dim(x, 1), b.dim(x, 2), 1}, 1)});
  return b.divide(b.add(sums, b.multiply(b.unary(prim::UnaryOp::sign, sums), b.divide(counts, 2))), counts);
}

void average_pool(NodeLowering& n) {
  const Var x = n.input(0);
  set_pooled(n, is_quantized(n, 0) ? integer_average(n, x) : n.b.emit(pool_of(n, PoolOp::average), {x}));
}

void max_pool(NodeLowering& n) { set_pooled(n, n.b.emit(pool_of(n, PoolOp::max), {n.input(0)})); }

void l2_pool(NodeLowering& n) {
  const Var x = plain_input(n, 0);
  set_pooled(n, n.b.unary(prim::UnaryOp::sqrt, n.b.emit(pool_of(n, PoolOp::average), {n.b.multiply(x, x)})));
}

constexpr auto pooling_operators = std::to_array<Rule>({
    {"AVERAGE_POOL_2D", average_pool},
    {"L2_POOL_2D", l2_pool},
    {"MAX_POOL_2D", max_pool},
});

}  // namespace

Rules pooling_rules() { return pooling_operators; }

}  // namespace tl::tflite
