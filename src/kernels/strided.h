// Walking and copying tensors through strides: broadcasts, transposes, slices and reversals are all this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/shape.h"

namespace tl::kernels {

// In elements, for each axis. Zero repeats an element, and a negative stride goes backwards.
using Strides = std::vector<std::int64_t>;

Strides dense_strides(Dims shape);
// For reading a dense tensor as if it had been broadcast to `rank` axes.
Strides broadcast_strides(Dims shape, std::size_t rank);

// Goes through a shape in row-major order, a row at a time, and keeps the offset of each operand. Axes that every
// operand crosses in one sweep are joined, so rows are as long as they can be.
class RowWalk {
 public:
  static constexpr std::size_t max_operands = 3;

  struct Axis {
    std::size_t size = 1;
    std::array<std::ptrdiff_t, max_operands> strides{};
    std::size_t position = 0;
  };

  RowWalk(Dims shape, std::initializer_list<Dims> operand_strides);

  // Call it before each row, the first too. False once there is none left.
  bool next();
  std::size_t length() const { return row_.size; }
  std::ptrdiff_t step(std::size_t operand) const { return row_.strides[operand]; }
  std::ptrdiff_t offset(std::size_t operand) const { return offsets_[operand]; }
  // The elements in all earlier rows.
  std::size_t done() const { return done_; }

  // Before the first row: takes out of the walk an outer axis along which the operand is dense, for the caller to go
  // along. If there is none, the result has size 1.
  Axis take_dense_axis(std::size_t operand);

 private:
  Axis row_;
  std::vector<Axis> outer_;  // Innermost first.
  std::array<std::ptrdiff_t, max_operands> offsets_{};
  std::size_t done_ = 0;
  bool has_begun_ = false;
  bool is_empty_ = false;
};

// Element `index` of a view is at first + Σ index[axis] * strides[axis].
struct View {
  Strides strides;
  std::int64_t first = 0;
};

// Elements have 1, 2, 4, 8 or 16 bytes. The two sides must not overlap.
void copy_strided(Dims shape, std::size_t element_size, std::span<const std::byte> source, const View& from,
                  std::span<std::byte> target, const View& to);

}  // namespace tl::kernels
