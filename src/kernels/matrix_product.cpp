#include "kernels/matrix_product.h"

#include <algorithm>
#include <utility>

#include "kernels/tile.h"

namespace tl::kernels {
namespace {

constexpr std::size_t first_cache_bytes = std::size_t{32} << 10U;

struct Sizes {
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;

  std::size_t largest_piece() const { return std::min(rows, block_rows) * columns; }
};

void multiply(const Sizes& sizes, const std::byte* left, const std::byte* panels, Bounds<float> bounds,
              std::size_t first, Results& results) {
  const std::size_t row_bytes = sizes.depth * sizeof(float);
  const bool is_long = row_bytes * block_rows > first_cache_bytes;
  const std::size_t step = even_block_rows(Product::floats, sizes.rows, is_long ? block_rows / 2 : block_rows);
  for (std::size_t row = 0; row < sizes.rows; row += step, first += step * sizes.columns) {
    const Block block = dense_block(left + row * row_bytes, std::min(step, sizes.rows - row), row_bytes, sizes.depth);
    multiply_block(Product::floats, block, 0, panels,
                   {results.room(first), sizes.columns, sizes.columns * sizeof(float), bounds});
    results.take(first, block.rows * sizes.columns);
  }
}

class ProductWithWeights final : public Producer {
 public:
  ProductWithWeights(std::size_t rows, const MatrixView& weights, const float* bias, Bounds<float> bounds)
      : sizes_{rows, weights.depth, weights.columns}, panels_(packed(weights, bias)), bounds_(bounds) {}

  void run(Addresses operands, std::byte* /*scratch*/, Results& results) const override {
    multiply(sizes_, operands[0], panels_.data(), bounds_, 0, results);
  }

  Needs needs() const override { return {sizes_.largest_piece(), 0, panels_.size()}; }

 private:
  Sizes sizes_;
  Panels panels_;
  Bounds<float> bounds_;
};

class BatchedProduct final : public Producer {
 public:
  BatchedProduct(std::size_t rows, const MatrixView& right, std::vector<MatrixPair> batch)
      : sizes_{rows, right.depth, right.columns}, right_(right), batch_(std::move(batch)) {}

  void run(Addresses operands, std::byte* scratch, Results& results) const override {
    const auto [rows, depth, columns] = sizes_;
    MatrixView right = right_;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      right.data = operands[1] + batch_[i].right * depth * columns * sizeof(float);
      if (i == 0 || batch_[i].right != batch_[i - 1].right) pack(right, nullptr, scratch);
      multiply(sizes_, operands[0] + batch_[i].left * rows * depth * sizeof(float), scratch, {}, i * rows * columns,
               results);
    }
  }

  Needs needs() const override {
    return {sizes_.largest_piece(), packed_bytes(sizes_.depth, sizes_.columns), batch_.size() * sizeof(MatrixPair)};
  }

 private:
  Sizes sizes_;
  MatrixView right_;
  std::vector<MatrixPair> batch_;
};

}  // namespace

std::unique_ptr<Producer> product_with_weights(std::size_t rows, const MatrixView& weights, const float* bias,
                                               Bounds<float> bounds) {
  return std::make_unique<ProductWithWeights>(rows, weights, bias, bounds);
}

std::unique_ptr<Producer> batched_product(std::size_t rows, const MatrixView& right, std::vector<MatrixPair> batch) {
  return std::make_unique<BatchedProduct>(rows, right, std::move(batch));
}

}  // namespace tl::kernels
