#include "core/narrow_float.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace tl {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

enum class Specials : std::uint8_t { infinity_and_nan, nan_only, nan_for_negative_zero, none };

// A sign, an exponent and a mantissa.
struct Layout {
  int exponent_bits;
  int mantissa_bits;
  Specials specials;

  int bias() const { return (1 << (exponent_bits - 1)) - (specials == Specials::nan_for_negative_zero ? 0 : 1); }
  unsigned sign_bit() const { return 1U << (exponent_bits + mantissa_bits); }
  unsigned all_ones() const { return sign_bit() - 1; }
  unsigned infinity() const { return all_ones() >> mantissa_bits << mantissa_bits; }
  unsigned nan() const {
    return specials == Specials::infinity_and_nan ? infinity() | 1U << (mantissa_bits - 1) : all_ones();
  }
  // The code after that of the largest finite value, if there is one.
  unsigned overflow() const { return specials == Specials::infinity_and_nan ? infinity() : all_ones(); }
};

Layout layout_of(DType dtype) {
  if (dtype == DType::float8_e4m3fnuz) return {4, 3, Specials::nan_for_negative_zero};
  if (dtype == DType::float8_e5m2fnuz) return {5, 2, Specials::nan_for_negative_zero};
  switch (dtype) {
    case DType::float16: return {5, 10, Specials::infinity_and_nan};
    case DType::bfloat16: return {8, 7, Specials::infinity_and_nan};
    case DType::float8_e5m2: return {5, 2, Specials::infinity_and_nan};
    case DType::float8_e4m3fn: return {4, 3, Specials::nan_only};
    case DType::float6_e2m3fn: return {2, 3, Specials::none};
    case DType::float6_e3m2fn: return {3, 2, Specials::none};
    default: return {2, 1, Specials::none};
  }
}

// The quantiles of a normal distribution that QLoRA defines.
constexpr std::array<float, 16> nf4_values{-1.0F,
                                           -0.6961928009986877F,
                                           -0.5250730514526367F,
                                           -0.39491748809814453F,
                                           -0.28444138169288635F,
                                           -0.18477343022823334F,
                                           -0.09105003625154495F,
                                           0.0F,
                                           0.07958029955625534F,
                                           0.16093020141124725F,
                                           0.24611230194568634F,
                                           0.33791524171829224F,
                                           0.44070982933044434F,
                                           0.5626170039176941F,
                                           0.7229568362236023F,
                                           1.0F};

constexpr int e8m0_bias = 127;
constexpr std::uint16_t e8m0_nan = 0xFF;
constexpr float mxint8_steps = 64;

float power_of_two(int exponent) { return std::bit_cast<float>(static_cast<std::uint32_t>(exponent + 127) << 23U); }

float decode(Layout layout, unsigned code) {
  const unsigned magnitude = code & layout.all_ones();
  const int exponent = static_cast<int>(magnitude >> layout.mantissa_bits);
  const unsigned leading_one = 1U << layout.mantissa_bits;
  const unsigned significand = (magnitude & (leading_one - 1)) | (exponent > 0 ? leading_one : 0);
  float value =
      static_cast<float>(significand) * power_of_two(std::max(exponent, 1) - layout.bias() - layout.mantissa_bits);
  if (layout.specials == Specials::nan_for_negative_zero) {
    if (code == layout.sign_bit()) return not_a_number;
  } else if (layout.specials != Specials::none && magnitude >= layout.overflow()) {
    const bool is_infinite = layout.specials == Specials::infinity_and_nan && magnitude == layout.infinity();
    value = is_infinite ? std::numeric_limits<float>::infinity() : not_a_number;
  }
  return (code & layout.sign_bit()) != 0 ? -value : value;
}

unsigned encode(Layout layout, double value) {
  const unsigned sign = std::signbit(value) ? layout.sign_bit() : 0;
  const bool has_one_zero = layout.specials == Specials::nan_for_negative_zero;
  if (has_one_zero && !std::isfinite(value)) return layout.sign_bit();
  if (std::isnan(value)) return sign | layout.nan();
  if (std::isinf(value)) return sign | layout.overflow();
  if (value == 0) return has_one_zero ? 0 : sign;
  // Codes count up with the magnitude, so a mantissa that rounds up carries into the exponent by itself.
  const int exponent = std::max(std::ilogb(value), 1 - layout.bias());
  const double steps = std::nearbyint(std::ldexp(std::abs(value), layout.mantissa_bits - exponent));
  const unsigned code =
      (static_cast<unsigned>(exponent + layout.bias() - 1) << layout.mantissa_bits) + static_cast<unsigned>(steps);
  if (has_one_zero) return code > layout.all_ones() ? layout.sign_bit() : code == 0 ? 0 : sign | code;
  return sign | std::min(code, layout.overflow());
}

std::uint16_t encode_e8m0(double value) {
  if (!(value > 0) || std::isinf(value)) return e8m0_nan;
  const int exponent = std::ilogb(value);
  const int rounded = exponent + (std::ldexp(value, -exponent) >= 1.5 ? 1 : 0);
  return static_cast<std::uint16_t>(std::clamp<int>(rounded + e8m0_bias, 0, e8m0_nan));
}

std::uint16_t encode_nf4(double value) {
  const double clamped = std::clamp(value, -1.0, 1.0);
  const auto nearest = std::ranges::min_element(nf4_values, {}, [&](float entry) { return std::abs(entry - clamped); });
  return static_cast<std::uint16_t>(nearest - nf4_values.begin());
}

std::uint16_t encode_mxint8(double value) {
  const double steps = std::isnan(value) ? 0 : std::clamp(std::nearbyint(value * mxint8_steps), -128.0, 127.0);
  return static_cast<std::uint8_t>(static_cast<int>(steps));
}

}  // namespace

float decode_narrow_float(DType dtype, std::uint16_t code) {
  switch (dtype) {
    case DType::bfloat16: return std::bit_cast<float>(static_cast<std::uint32_t>(code) << 16U);
    case DType::float8_e8m0fnu: return code == e8m0_nan ? not_a_number : std::ldexp(1.0F, code - e8m0_bias);
    case DType::nf4: return nf4_values[code & 15U];
    case DType::mxint8: return static_cast<float>(static_cast<std::int8_t>(code)) / mxint8_steps;
    default: return decode(layout_of(dtype), code);
  }
}

std::uint16_t encode_narrow_float(DType dtype, double value) {
  switch (dtype) {
    case DType::float8_e8m0fnu: return encode_e8m0(value);
    case DType::nf4: return encode_nf4(value);
    case DType::mxint8: return encode_mxint8(value);
    default: return static_cast<std::uint16_t>(encode(layout_of(dtype), value));
  }
}

}  // namespace tl
