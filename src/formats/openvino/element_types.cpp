#include "formats/openvino/element_types.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"

namespace tl::openvino {
namespace {

using enum DType;

// The commonest come first: every port is looked up.
constexpr auto spellings = std::to_array<std::pair<std::string_view, DType>>({
    {"fp32", float32},
    {"f32", float32},
    {"i64", int64},
    {"fp16", float16},
    {"f16", float16},
    {"i32", int32},
    {"i8", int8},
    {"u8", uint8},
    {"bool", boolean},
    {"boolean", boolean},
    {"bf16", bfloat16},
    {"fp64", float64},
    {"f64", float64},
    {"i4", int4},
    {"i16", int16},
    {"bin", uint1},
    {"u1", uint1},
    {"u2", uint2},
    {"u3", uint3},
    {"u4", uint4},
    {"u6", uint6},
    {"u16", uint16},
    {"u32", uint32},
    {"u64", uint64},
    {"nf4", nf4},
    {"f8e4m3", float8_e4m3fn},
    {"f8e5m2", float8_e5m2},
    {"f8e8m0", float8_e8m0fnu},
    {"f4e2m1", float4_e2m1fn},
    {"string", string},
});

constexpr auto open_types = std::to_array<std::string_view>({"", "dynamic", "undefined", "unspecified", "mixed"});

}  // namespace

DType element_type_named(std::string_view name) {
  name = trim(name);
  for (const auto& [spelling, dtype] : spellings) {
    if (equal_ignoring_case(spelling, name)) return dtype;
  }
  return unknown;
}

bool is_open_type(std::string_view name) {
  return std::ranges::any_of(open_types, [&](std::string_view open) { return equal_ignoring_case(open, name); });
}

}  // namespace tl::openvino
