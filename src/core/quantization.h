#pragma once

#include "core/model.h"

namespace tl {

// The float32 numbers that the stored elements of a quantised value stand for.
// Throws `invalid` if the scales do not fit the tensor.
Tensor dequantized(const Model& model, const Quantization& quantization, const Tensor& stored);

}  // namespace tl
