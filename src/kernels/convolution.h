// Convolution and matrix product on packed weights. Element is float or Int16Pair.
#pragma once

#include <span>

#include "kernels/bounds.h"
#include "kernels/packing.h"
#include "kernels/window.h"

namespace tl::kernels {

// The filter has a column for each output channel; down a column go the taps, and in each tap the channels of one
// group. The input is read where it lies, through a few pointers for each tap, and padding reads as zero.
template <class Element>
void convolve(const Window& window, std::span<const Element> input, const PackedMatrix<Element>& filter,
              Bounds<SumOf<Element>> bounds, std::span<SumOf<Element>> output);

// output[rows, columns] = left[rows, depth] × right + bias
template <class Element>
void multiply(std::size_t rows, std::span<const Element> left, const PackedMatrix<Element>& right,
              Bounds<SumOf<Element>> bounds, std::span<SumOf<Element>> output);

}  // namespace tl::kernels
