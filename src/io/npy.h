// NumPy's file format for one array.
#pragma once

#include <span>

#include "core/tensor.h"

namespace tl {

bool is_npy(std::span<const std::byte> head);

// Either byte order, C or Fortran order. The opaque types that TOSA's tools write are bfloat16 (V2), float8_e4m3fn (V1)
// and float8_e5m2 (f1).
Tensor read_npy(std::span<const std::byte> file);

// A type that NumPy lacks is widened. Strings are written as bytes.
Bytes write_npy(const Tensor& tensor);

}  // namespace tl
