#include "runtime/ops/matmul.h"

#include <numeric>

#include "runtime/ops/arrange.h"
#include "runtime/ops/filter.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

Dims batch_axes(Dims shape) { return shape.first(shape.size() - 2); }

Tensor matrix_at(const Tensor& x, std::int64_t index, bool transposes) {
  const std::int64_t rows = x.shape()[x.shape().size() - 2];
  const std::int64_t columns = x.shape().back();
  const std::int64_t first = index * rows * columns;
  return transposes ? viewed(x, {columns, rows}, {{1, columns}, first})
                    : viewed(x, {rows, columns}, {{columns, 1}, first});
}

Tensor with_matrices_transposed(const Tensor& x) {
  prim::Integers order(x.shape().size());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[order.size() - 2], order.back());
  return transposed(x, order);
}

}  // namespace

std::int64_t matrix_count(Dims shape) { return element_count(batch_axes(shape)); }

Tensor right_matrix(const prim::MatMul& matmul, const Tensor& right, std::int64_t index) {
  return matrix_at(right, index, !matmul.transpose_b);
}

std::vector<kernels::MatrixPair> matrix_pairs(Dims left, Dims right, Dims result) {
  const Dims batch = batch_axes(result);
  kernels::RowWalk walk(batch, {kernels::broadcast_strides(batch_axes(left), batch.size()),
                                kernels::broadcast_strides(batch_axes(right), batch.size())});
  std::vector<kernels::MatrixPair> pairs;
  while (walk.next()) {
    for (std::size_t i = 0; i < walk.length(); ++i) {
      pairs.push_back({walk.offset(0) + i * walk.step(0), walk.offset(1) + i * walk.step(1)});
    }
  }
  return pairs;
}

Tensor evaluate(const prim::MatMul& matmul, const Call& call) {
  const std::int64_t columns = call.shape().back();
  const auto product = [&](const Tensor& left, std::size_t right, const Shape& shape) {
    const Tensor weights = right_matrix(matmul, call[1], static_cast<std::int64_t>(right));
    return filtered({.batch = element_count(shape) / columns},
                    {left, weights, nullptr, call.optional(2), call.optional(3)},
                    {{call.type().dtype, shape}, matmul.overflow, call.reference});
  };
  // The same right matrix serves every row of the left operand.
  if (matrix_count(call[1].shape()) == 1) {
    if (matmul.transpose_a) return product(with_matrices_transposed(call[0]), 0, call.shape());
    return product(call[0], 0, call.shape());
  }
  const Shape shape{call.shape().rbegin()[1], columns};
  Tensor result = zeros(call.type());
  kernels::View target{{columns, 1}};
  for (const auto [left, right] : matrix_pairs(call[0].shape(), call[1].shape(), call.shape())) {
    place(product(matrix_at(call[0], static_cast<std::int64_t>(left), matmul.transpose_a), right, shape), result,
          target);
    target.first += element_count(shape);
  }
  return result;
}

}  // namespace tl::runtime
