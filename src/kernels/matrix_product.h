// Products of float32 matrices, whose left side is read where it lies.
#pragma once

#include <memory>
#include <vector>

#include "kernels/bounds.h"
#include "kernels/packing.h"
#include "kernels/producer.h"

namespace tl::kernels {

// (left [rows, depth]) -> left × weights + bias
std::unique_ptr<Producer> product_with_weights(std::size_t rows, const MatrixView& weights, const float* bias,
                                               Bounds<float> bounds);

// Which matrix of each operand one product of a batch takes.
struct MatrixPair {
  std::size_t left;
  std::size_t right;
};

// (left [..., rows, depth], right) -> each product. `right` gives the layout of one matrix; its data is not looked at.
std::unique_ptr<Producer> batched_product(std::size_t rows, const MatrixView& right, std::vector<MatrixPair> batch);

}  // namespace tl::kernels
