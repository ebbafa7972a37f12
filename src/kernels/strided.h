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
// For reading a dense tensor as if its axis order[i] were axis i.
Strides transposed_strides(Dims shape, Dims order);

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

  // Call it before each row, the first too. False once there is none left, after which the walk starts again.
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

// A copy that is worked out once. Elements have 1, 2, 4, 8 or 16 bytes.
class StridedCopy {
 public:
  StridedCopy(Dims shape, std::size_t element_size, const View& from, const View& to);

  // The two sides must not overlap.
  void run(const std::byte* source, std::byte* target);

 private:
  template <std::size_t Size>
  void copy_rows(const std::byte* source, std::byte* target);

  RowWalk walk_;
  RowWalk::Axis across_;  // For a transpose: the axis along which the source is dense.
  std::size_t element_size_;
  std::size_t first_source_;
  std::size_t first_target_;
};

inline void copy_strided(Dims shape, std::size_t element_size, std::span<const std::byte> source, const View& from,
                         std::span<std::byte> target, const View& to) {
  StridedCopy(shape, element_size, from, to).run(source.data(), target.data());
}

}  // namespace tl::kernels
