#include "formats/tosa/elements.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/tosa/edition.h"

namespace tl::tosa {
namespace {

using TypeName = std::pair<std::string_view, DType>;

constexpr auto type_names = std::to_array<TypeName>({
    {"BOOL", DType::boolean},
    {"INT4", DType::int4},
    {"INT8", DType::int8},
    {"INT16", DType::int16},
    {"INT32", DType::int32},
    {"INT48", DType::int48},
    {"INT64", DType::int64},
    {shape_type, DType::int64},
    {"UINT8", DType::uint8},
    {"UINT16", DType::uint16},
    {"FP16", DType::float16},
    {"BF16", DType::bfloat16},
    {"FP32", DType::float32},
    {"FP8E4M3", DType::float8_e4m3fn},
    {"FP8E5M2", DType::float8_e5m2},
    {"FP8UE8M0", DType::float8_e8m0fnu},
    {"FP6E2M3", DType::float6_e2m3fn},
    {"FP6E3M2", DType::float6_e3m2fn},
    {"FP4E2M1", DType::float4_e2m1fn},
    {"MXINT8", DType::mxint8},
});

}  // namespace

DType dtype_of(std::string_view tosa_name) {
  const auto found = std::ranges::find(type_names, tosa_name, &TypeName::first);
  return found == type_names.end() ? DType::unknown : found->second;
}

std::string_view tosa_type_of(const Model& model, ValueId value) {
  if (!model[value].type_name.empty()) return model[model[value].type_name];
  const auto found = std::ranges::find(type_names, model[value].dtype, &TypeName::second);
  return found == type_names.end() ? "UNKNOWN" : found->first;
}

Encoding encoding_of(std::string_view release, std::string_view tosa_name, Dims dims, std::uint64_t length) {
  if (!is_before_1_0(release)) return Encoding::dense;
  // Both widths changed while one version number was in use, and there only the length tells.
  const auto count = static_cast<std::uint64_t>(known_element_count(dims).value_or(0));
  if (tosa_name == "BF16" && (release != "0.100" || length / 4 >= count)) return Encoding::bfloat16_as_float32;
  const bool is_early = release != "0.90" && release != "0.100";
  if (tosa_name == shape_type && (is_early || length / 8 < count)) return Encoding::shape_as_int48;
  return Encoding::dense;
}

DType stored_dtype(Encoding encoding, DType dtype) {
  switch (encoding) {
    case Encoding::dense: return dtype;
    case Encoding::bfloat16_as_float32: return DType::float32;
    case Encoding::shape_as_int48: return DType::int48;
  }
  std::unreachable();
}

}  // namespace tl::tosa
