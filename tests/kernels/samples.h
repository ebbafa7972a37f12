// Inputs for comparing kernels with their twins.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/window.h"

namespace tl::kernels::testing {

// Whole numbers, small enough for a float32 sum of their products to be exact in any order.
template <class Number>
std::vector<Number> whole_numbers(std::size_t count, std::uint32_t seed, int largest = 15) {
  std::vector<Number> numbers(count);
  for (Number& number : numbers) {
    seed = seed * 1664525U + 1013904223U;
    number = static_cast<Number>(static_cast<int>(seed >> 16U) % (2 * largest + 1) - largest);
  }
  return numbers;
}

template <class To, class From>
std::vector<To> as(const std::vector<From>& numbers) {
  return {numbers.begin(), numbers.end()};
}

inline WindowAxis axis(int input, int kernel, int stride = 1, int dilation = 1, int before = 0, int after = 0) {
  return {input, (input + before + after - (kernel - 1) * dilation - 1) / stride + 1, kernel, stride, dilation, before};
}

inline std::vector<Window> awkward_windows() {
  return {
      {1, {}},
      {2, {WindowAxis{}, axis(7, 3, 2, 1, 0, 1), axis(5, 2, 1, 1, 1, 0)}},
      {1, {WindowAxis{}, axis(9, 3, 1, 1, 1, 1), axis(11, 3, 1, 1, 1, 1)}},
      {1, {WindowAxis{}, axis(6, 2, 1, 3, 2, 0), axis(8, 3, 2, 2, 3, 2)}},
      {3, {WindowAxis{}, WindowAxis{}, axis(2, 2, 1, 1, 4, 3)}},  // Some windows lie wholly in the padding.
      {1, {WindowAxis{}, axis(40, 3, 2, 1, -1, 1), axis(30, 1, 1, 1, -2, 0)}},  // Cropped, and in several bands.
      {1, {axis(3, 2, 1, 1, 1, 0), axis(4, 1, 2), axis(5, 3, 1, 1, 0, 2)}},
  };
}

}  // namespace tl::kernels::testing
