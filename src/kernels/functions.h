// Elementary functions on vectors, within three units in the last place over the whole range of float32.
#pragma once

#include "kernels/simd.h"

namespace tl::kernels {

// The coefficients start with that of the highest power.
template <class... Rest>
[[gnu::always_inline]] inline Float4 polynomial(Float4 x, float highest, Rest... rest) {
  auto sum = splat<Float4>(highest);
  ((sum = multiply_add(splat<Float4>(rest), sum, x)), ...);
  return sum;
}

// exp(x) = 2^power * (1 + excess)
struct Exponential {
  [[gnu::always_inline]] explicit Exponential(Float4 x) {
    // The first part of ln 2 has so few bits that its products are exact.
    constexpr float ln2_high = 0x1.62E4p-1F;
    constexpr float ln2_low = 0x1.7F7D1Cp-20F;
    const Float4 offset_power = x * 0x1.715476p0F + rounding_offset;
    const Float4 whole = offset_power - rounding_offset;
    const Float4 r = x - whole * ln2_high - whole * ln2_low;
    power = integer_in(offset_power);
    excess = multiply_add(r, r * r, polynomial(r, 1.0F / 5040, 1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F));
  }

  Int4 power;
  Float4 excess;
};

[[gnu::always_inline]] inline Float4 two_to_the(Int4 power) {
  return Float4(VectorOf<std::uint32_t, lanes>(power + 127) << 23U);
}

[[gnu::always_inline]] inline Float4 exp_of(Float4 x) {
  const Exponential e(clamped(x, splat<Float4>(-105.0F), splat<Float4>(89.0F)));
  // In two factors, which lets a result be subnormal or infinite.
  const Int4 half = e.power >> 1;
  return (e.excess + 1) * two_to_the(half) * two_to_the(e.power - half);
}

[[gnu::always_inline]] inline Float4 sigmoid_of(Float4 x) {
  const Float4 small = exp_of(-magnitude(x));
  return (x < 0 ? small : splat<Float4>(1.0F)) / (small + 1);
}

[[gnu::always_inline]] inline Float4 tanh_of(Float4 x) {
  const Exponential e(clamped(magnitude(x), Float4{}, splat<Float4>(10.0F)) * 2);
  const Float4 scale = two_to_the(e.power);
  const Float4 less_one = multiply_add(scale - 1, scale, e.excess);
  return with_sign_of(x, magnitude(less_one / (less_one + 2)));
}

// Minimax fits: of erf(x) / x - 1 in x² below 1, and of log erfc(x) in x - 1 from there to 4.
[[gnu::always_inline]] inline Float4 erf_of(Float4 x) {
  const Float4 size = clamped(magnitude(x), Float4{}, splat<Float4>(4.0F));
  const Float4 near = multiply_add(size, size,
                                   polynomial(size * size, 7.88903417e-05F, -0.000802081777F, 0.00518953288F,
                                              -0.0268544443F, 0.112836003F, -0.37612626F, 0.128379166F));
  const Exponential e(polynomial(size - 1, 0.000166684011F, -0.00176052994F, 0.00981070753F, -0.0414586626F,
                                 -0.843127549F, -2.63896608F, -1.84960556F));
  return with_sign_of(x, magnitude(size < 1 ? near : 1 - (e.excess + 1) * two_to_the(e.power)));
}

}  // namespace tl::kernels
