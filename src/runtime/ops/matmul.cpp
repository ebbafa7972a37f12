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

// The same right matrix serves every row of the left operand.
Tensor multiply_all_rows(const prim::MatMul& matmul, const Call& call, const Filter& filter) {
  const kernels::Window rows{.batch = element_count(call.shape()) / call.shape().back()};
  const FilterUse use{call.type(), call.optional(2), matmul.overflow, call.bounds};
  if (!matmul.transpose_a) return filter.apply(rows, call[0], use);
  prim::Integers order(call[0].shape().size());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[order.size() - 2], order.back());
  return filter.apply(rows, transposed(call[0], order), use);
}

}  // namespace

std::int64_t matrix_count(Dims shape) { return element_count(batch_axes(shape)); }

Tensor right_matrix(const prim::MatMul& matmul, const Tensor& right, std::int64_t index) {
  return matrix_at(right, index, !matmul.transpose_b);
}

Tensor evaluate(const prim::MatMul& matmul, const Call& call) {
  if (call.filter) return multiply_all_rows(matmul, call, *call.filter);
  const auto filter_at = [&](std::int64_t index) {
    return Filter({.weights = right_matrix(matmul, call[1], index), .zero_point = call.optional(3)},
                  call.needs_plain_filter());
  };
  if (matrix_count(call[1].shape()) == 1) return multiply_all_rows(matmul, call, filter_at(0));

  const Dims batch = batch_axes(call.shape());
  const std::int64_t rows = call.shape()[batch.size()];
  const std::int64_t columns = call.shape().back();
  const FilterUse use{{call.type().dtype, Shape{rows, columns}}, call.optional(2), matmul.overflow};
  Tensor result = zeros(call.type());
  kernels::View target{{columns, 1}};
  kernels::RowWalk walk(batch, {kernels::broadcast_strides(batch_axes(call[0].shape()), batch.size()),
                                kernels::broadcast_strides(batch_axes(call[1].shape()), batch.size())});
  while (walk.next()) {
    for (std::int64_t i = 0; std::cmp_less(i, walk.length()); ++i, target.first += rows * columns) {
      const Tensor left = matrix_at(call[0], walk.offset(0) + i * walk.step(0), matmul.transpose_a);
      place(filter_at(walk.offset(1) + i * walk.step(1)).apply({.batch = rows}, left, use), result, target);
    }
  }
  return result;
}

}  // namespace tl::runtime
