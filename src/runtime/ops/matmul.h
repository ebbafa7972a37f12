// The matrices in the operands of a MatMul.
#pragma once

#include <vector>

#include "core/tensor.h"
#include "kernels/matrix_product.h"
#include "program/primitives/spatial.h"

namespace tl::runtime {

std::int64_t matrix_count(Dims shape);
// One matrix of the right operand as a filter: [N, K].
Tensor right_matrix(const prim::MatMul& matmul, const Tensor& right, std::int64_t index);
// For each matrix of the result.
std::vector<kernels::MatrixPair> matrix_pairs(Dims left, Dims right, Dims result);

}  // namespace tl::runtime
