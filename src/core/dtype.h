// Element types. In memory every element has a whole number of bytes: see Tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tl {

enum class DType : std::uint8_t {
  unknown,
  boolean,
  int4,
  int8,
  int16,
  int32,
  int48,
  int64,
  uint1,
  uint2,
  uint3,
  uint4,
  uint6,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  float8_e4m3fn,
  float8_e5m2,
  float8_e8m0fnu,
  float6_e2m3fn,
  float6_e3m2fn,
  float4_e2m1fn,
  nf4,
  mxint8,  // An int8 that counts sixty-fourths.
  complex64,
  complex128,
  string,
  int2,
  // These two have no infinity and no negative zero, whose code is their one NaN.
  float8_e4m3fnuz,
  float8_e5m2fnuz,
};

enum class DTypeClass : std::uint8_t { other, boolean, signed_integer, unsigned_integer, real, complex };

// As NumPy and ml_dtypes spell it.
std::string_view name_of(DType dtype);
std::optional<DType> dtype_named(std::string_view name);

DTypeClass class_of(DType dtype);
bool is_integer(DType dtype);
inline bool is_whole(DType dtype) { return is_integer(dtype) || dtype == DType::boolean; }
inline bool is_real(DType dtype) { return class_of(dtype) == DTypeClass::real; }

// The bits of one element when densely packed; 0 for `unknown` and `string`.
int bits_of(DType dtype);
// The bytes of one element in a Tensor; 0 for `unknown` and `string`.
std::size_t element_size(DType dtype);

// The type with an array of its own, in NumPy and in JavaScript, that holds every value of this one.
DType widened(DType dtype);

// The range of an integer or boolean type. The top of uint64 is cut to that of int64.
std::int64_t lowest_of(DType dtype);
std::int64_t highest_of(DType dtype);

}  // namespace tl
