// Any stretch of the elements that a tensor has when it is broadcast to a larger shape.
#pragma once

#include <cstddef>
#include <vector>

#include "core/shape.h"

namespace tl::kernels {

class Spread {
 public:
  Spread(Dims from, Dims to, std::size_t element_size);

  // Whether the elements only repeat as a whole, as one for each channel does.
  bool is_periodic() const;
  void copy(const std::byte* source, std::size_t first, std::size_t count, std::byte* target) const;

 private:
  struct Axis {
    std::size_t size;
    std::size_t stride;
  };

  std::vector<Axis> axes_;  // Innermost first. Neighbours that are both repeated, or both not, are joined.
  std::size_t element_size_;
};

}  // namespace tl::kernels
