// Matrix products and attention.
#include <array>
#include <limits>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::openvino {
namespace {

void matrix_product(NodeLowering& n) {
  const Var product = matmul(n.b, n.input(0), n.input(1), n.boolean("transpose_a"), n.boolean("transpose_b"));
  n.set_output(n.b.convert(product, n.b.dtype(n.input(0))));
}

void einstein_sum(NodeLowering& n) {
  n.set_output(n.b.convert(einsum(n.b, n.text("equation"), n.inputs()), n.b.dtype(n.input(0))));
}

Var last_size(Builder& b, Var x, std::int64_t from_end) { return b.sizes_of(x, {b.axis(x, -from_end)}); }

Var masked(NodeLowering& n, Var scores) {
  Builder& b = n.b;
  Var mask = n.optional_input(3);
  if (n.boolean("causal")) {
    const Var queries = unsqueeze(b, b.iota(last_size(b, scores, 2)), {1});
    mask = b.less_equal(b.iota(last_size(b, scores, 1)), queries);
  }
  // A scalar only holds the place of a mask, so that a scale can follow.
  if (!mask || b.rank(mask) == 0) return scores;
  if (b.dtype(mask) != DType::boolean) return b.add(scores, mask);
  return b.select(mask, scores, std::numeric_limits<float>::lowest());
}

void attention(NodeLowering& n) {
  Builder& b = n.b;
  const Var query = n.input(0);
  const Var scale = n.optional_input(4)
                        ? scalar_input(n, 4)
                        : b.unary(prim::UnaryOp::rsqrt, b.convert(last_size(b, query, 1), b.dtype(query)));
  const Var scores = masked(n, matmul(b, b.multiply(query, scale), n.input(1), false, true));
  const Var sink = n.optional_input(5);
  if (!sink) {
    n.set_output(matmul(b, b.softmax(scores, -1), n.input(2)));
    return;
  }
  // A sink is one more score in each row, with no value behind it.
  const Var column = b.broadcast(sink, b.join_lists({b.sizes_of(scores, axes_between(0, b.rank(scores) - 1)), {1}}));
  n.set_output(matmul(b, b.slice(b.softmax(b.concat({scores, column}, -1), -1), -1, 0, -1), n.input(2)));
}

constexpr auto matrix_operators = std::to_array<Rule>({
    {"Einsum", einstein_sum},
    {"MatMul", matrix_product},
    {"ScaledDotProductAttention", attention},
});

}  // namespace

Rules matrix_rules() { return matrix_operators; }

}  // namespace tl::openvino
