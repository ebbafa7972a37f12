// TOSA's element types, and the ways in which files store elements.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/model.h"

namespace tl::tosa {

// The type of the lists of sizes that some operators take. Its elements are int64.
inline constexpr std::string_view shape_type = "SHAPE";

// Unknown for a name that is not one of TOSA's.
DType dtype_of(std::string_view tosa_name);
// "FP32", "SHAPE"
std::string_view tosa_type_of(const Model& model, ValueId value);

// Values of Constant::encoding.
enum class Encoding : std::uint8_t {
  dense,
  bfloat16_as_float32,  // Before 1.0.
  shape_as_int48,       // Before 0.90.
};

Encoding encoding_of(std::string_view release, std::string_view tosa_name, Dims dims, std::uint64_t length);
// The type whose dense form that encoding is.
DType stored_dtype(Encoding encoding, DType dtype);

}  // namespace tl::tosa
