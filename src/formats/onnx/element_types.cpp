#include "formats/onnx/element_types.h"

#include <algorithm>
#include <array>

namespace tl::onnx {
namespace {

struct ElementType {
  std::string_view member;
  std::string_view dtype;
};

// By number.
constexpr auto element_types = std::to_array<ElementType>({
    {"UNDEFINED", "unknown"},
    {"FLOAT", "float32"},
    {"UINT8", "uint8"},
    {"INT8", "int8"},
    {"UINT16", "uint16"},
    {"INT16", "int16"},
    {"INT32", "int32"},
    {"INT64", "int64"},
    {"STRING", "string"},
    {"BOOL", "bool"},
    {"FLOAT16", "float16"},
    {"DOUBLE", "float64"},
    {"UINT32", "uint32"},
    {"UINT64", "uint64"},
    {"COMPLEX64", "complex64"},
    {"COMPLEX128", "complex128"},
    {"BFLOAT16", "bfloat16"},
    {"FLOAT8E4M3FN", "float8_e4m3fn"},
    {"FLOAT8E4M3FNUZ", "float8_e4m3fnuz"},
    {"FLOAT8E5M2", "float8_e5m2"},
    {"FLOAT8E5M2FNUZ", "float8_e5m2fnuz"},
    {"UINT4", "uint4"},
    {"INT4", "int4"},
    {"FLOAT4E2M1", "float4_e2m1fn"},
    {"FLOAT8E8M0", "float8_e8m0fnu"},
    {"UINT2", "uint2"},
    {"INT2", "int2"},
    {"FLOAT6E2M3", "float6_e2m3fn"},
    {"FLOAT6E3M2", "float6_e3m2fn"},
});

const ElementType* find(std::int64_t number) {
  return number >= 0 && number < std::ssize(element_types) ? &element_types[static_cast<std::size_t>(number)] : nullptr;
}

}  // namespace

DType element_type(std::int64_t number) {
  const ElementType* type = find(number);
  return type != nullptr ? dtype_named(type->dtype).value_or(DType::unknown) : DType::unknown;
}

DType element_type_named(std::string_view name) {
  return element_type(std::ranges::find(element_types, name, &ElementType::member) - element_types.begin());
}

Literal element_type_literal(std::int64_t number) {
  const ElementType* type = find(number);
  return type != nullptr ? Literal::of_symbol(type->member, number) : Literal::of_integer(number);
}

}  // namespace tl::onnx
