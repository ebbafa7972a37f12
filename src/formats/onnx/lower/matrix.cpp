// Products of matrices.

#include "formats/onnx/lower/rules.h"
#include "program/composite/layers.h"

namespace tl::onnx {
namespace {

Var scaled(Builder& b, Var x, double factor) {
  if (factor == 1) return x;
  return is_integer(b.dtype(x)) ? b.convert(b.multiply(b.convert(x, DType::float64), factor), b.dtype(x))
                                : b.multiply(x, factor);
}

void general_product(NodeLowering& n) {
  Builder& b = n.b;
  const Var product =
      matmul(b, widened(b, n.input(0)), widened(b, n.input(1)), n.boolean("transA"), n.boolean("transB"));
  Var result = scaled(b, product, n.real("alpha"));
  const Var addend = widened(b, n.optional_input(2));
  if (const double beta = n.real("beta"); addend && beta != 0) result = b.add(result, scaled(b, addend, beta));
  n.set_output(b.convert(result, b.dtype(n.input(0))));
}

// Each row of the input meets the matrices that its row of indices picks.
void grouped_product(NodeLowering& n) {
  Builder& b = n.b;
  const Var groups = n.input(2);
  const Var rows = unsqueeze(b, widened(b, n.input(0)), {1, 2});
  const Var matrices = widened(b, b.gather(n.input(1), groups, 0));
  Var result = squeeze(b, matmul(b, rows, matrices, false, n.boolean("transB")), {2});
  if (const Var bias = n.optional_input(3)) result = b.add(result, widened(b, b.gather(bias, groups, 0)));
  n.set_output(b.convert(result, b.dtype(n.input(0))));
}

void contract(NodeLowering& n) {
  Vars operands = n.inputs();
  for (Var& operand : operands) operand = widened(n.b, operand);
  n.set_output(n.b.convert(einsum(n.b, n.text("equation"), operands), n.b.dtype(n.input(0))));
}

constexpr auto matrix_operators = std::to_array<Rule>({
    {"Einsum", contract},
    {"Gemm", general_product},
    {"GroupedMatMul", grouped_product},
    {"MatMul", [](NodeLowering& n) { n.set_output(matmul(n.b, n.input(0), n.input(1))); }},
});

}  // namespace

Rules matrix_rules() { return matrix_operators; }

}  // namespace tl::onnx
