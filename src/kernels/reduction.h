// Kernels that go along one axis of a tensor seen as [outer, length, inner].
#pragma once

#include <cstdint>
#include <memory>

#include "kernels/producer.h"

namespace tl::kernels {

// NaN stays NaN. A mean is of floats only, and a sum of integers must fit int32.
enum class Total : std::uint8_t { sum, mean, maximum };

struct Reduction {
  Total total;
  Storage storage;
  std::size_t outer;
  std::size_t length;
  std::size_t inner;
};

// Totals are kept in double, so a long axis loses nothing. Null unless elements have one byte or four.
std::unique_ptr<Producer> reduction(const Reduction& reduction);

// Of each row of floats.
std::unique_ptr<Producer> softmax(std::size_t rows, std::size_t length);

}  // namespace tl::kernels
