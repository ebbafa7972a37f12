#include "core/dtype.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace tl {
namespace {

struct Traits {
  std::string_view name;
  DTypeClass type_class;
  int bits;
  DType widened;
};

using enum DType;
constexpr DTypeClass signed_integer = DTypeClass::signed_integer;
constexpr DTypeClass unsigned_integer = DTypeClass::unsigned_integer;
constexpr DTypeClass real = DTypeClass::real;

// In the order of DType.
constexpr auto traits = std::to_array<Traits>({
    {"unknown", DTypeClass::other, 0, unknown},
    {"bool", DTypeClass::boolean, 8, boolean},
    {"int4", signed_integer, 4, int8},
    {"int8", signed_integer, 8, int8},
    {"int16", signed_integer, 16, int16},
    {"int32", signed_integer, 32, int32},
    {"int48", signed_integer, 48, int64},
    {"int64", signed_integer, 64, int64},
    {"uint1", unsigned_integer, 1, uint8},
    {"uint2", unsigned_integer, 2, uint8},
    {"uint3", unsigned_integer, 3, uint8},
    {"uint4", unsigned_integer, 4, uint8},
    {"uint6", unsigned_integer, 6, uint8},
    {"uint8", unsigned_integer, 8, uint8},
    {"uint16", unsigned_integer, 16, uint16},
    {"uint32", unsigned_integer, 32, uint32},
    {"uint64", unsigned_integer, 64, uint64},
    {"float16", real, 16, float16},
    {"bfloat16", real, 16, float32},
    {"float32", real, 32, float32},
    {"float64", real, 64, float64},
    {"float8_e4m3fn", real, 8, float32},
    {"float8_e5m2", real, 8, float32},
    {"float8_e8m0fnu", real, 8, float32},
    {"float6_e2m3fn", real, 6, float32},
    {"float6_e3m2fn", real, 6, float32},
    {"float4_e2m1fn", real, 4, float32},
    {"nf4", real, 4, float32},
    {"mxint8", real, 8, float32},
    {"complex64", DTypeClass::complex, 64, complex64},
    {"complex128", DTypeClass::complex, 128, complex128},
    {"string", DTypeClass::other, 0, string},
    {"int2", signed_integer, 2, int8},
    {"float8_e4m3fnuz", real, 8, float32},
    {"float8_e5m2fnuz", real, 8, float32},
});
static_assert(traits.size() == std::to_underlying(DType::float8_e5m2fnuz) + 1);

const Traits& traits_of(DType dtype) { return traits[std::to_underlying(dtype)]; }

}  // namespace

std::string_view name_of(DType dtype) { return traits_of(dtype).name; }

std::optional<DType> dtype_named(std::string_view name) {
  const auto found = std::ranges::find(traits, name, &Traits::name);
  if (found == traits.end()) return std::nullopt;
  return static_cast<DType>(found - traits.begin());
}

DTypeClass class_of(DType dtype) { return traits_of(dtype).type_class; }

bool is_integer(DType dtype) { return class_of(dtype) == signed_integer || class_of(dtype) == unsigned_integer; }

int bits_of(DType dtype) { return traits_of(dtype).bits; }

std::size_t element_size(DType dtype) {
  const auto bits = static_cast<std::size_t>(bits_of(dtype));
  return bits == 0 ? 0 : std::bit_ceil((bits + 7) / 8);
}

DType widened(DType dtype) { return traits_of(dtype).widened; }

std::int64_t lowest_of(DType dtype) { return class_of(dtype) == signed_integer ? -highest_of(dtype) - 1 : 0; }

std::int64_t highest_of(DType dtype) {
  if (dtype == boolean) return 1;
  const int value_bits = std::min(63, bits_of(dtype) - (class_of(dtype) == signed_integer ? 1 : 0));
  return static_cast<std::int64_t>((std::uint64_t{1} << value_bits) - 1);
}

}  // namespace tl
