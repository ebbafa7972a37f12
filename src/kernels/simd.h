// 128-bit vectors in clang's own notation, so that one source serves WebAssembly and native builds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tl::kernels {

template <class Number, std::size_t Count>
using VectorOf [[gnu::vector_size(sizeof(Number) * Count)]] = Number;

using Float4 = VectorOf<float, 4>;
using Int4 = VectorOf<std::int32_t, 4>;
using Short8 = VectorOf<std::int16_t, 8>;

inline constexpr std::size_t lanes = 4;

// These also take plain numbers, so that a loop and its remainder can share their body.
template <class Vector>
[[gnu::always_inline]] inline Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class Vector>
[[gnu::always_inline]] inline void store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// Taking zero away fills every lane and, unlike adding it, keeps the sign of -0.
template <class Vector, class Number>
[[gnu::always_inline]] inline Vector splat(Number number) {
  return number - Vector{};
}

// NaN stays NaN. Each comparison is one instruction, which WebAssembly's own minimum and maximum are not.
template <class Vector>
[[gnu::always_inline]] inline Vector clamped(Vector value, Vector low, Vector high) {
  value = value < low ? low : value;
  return high < value ? high : value;
}

// NaN if either is.
template <class Vector>
[[gnu::always_inline]] inline Vector larger(Vector a, Vector b) {
  return ((b > a) | (b != b)) ? b : a;  // NOLINT(misc-redundant-expression): true for NaN
}

template <class Vector>
[[gnu::always_inline]] inline Vector smaller(Vector a, Vector b) {
  return ((b < a) | (b != b)) ? b : a;  // NOLINT(misc-redundant-expression): true for NaN
}

// sum + a * b. With relaxed SIMD the processor may round it once, not twice.
[[gnu::always_inline]] inline Float4 multiply_add(Float4 sum, Float4 a, Float4 b) {
#ifdef __wasm_relaxed_simd__
  return __builtin_wasm_relaxed_madd_f32x4(a, b, sum);
#else
  return sum + a * b;
#endif
}

[[gnu::always_inline]] inline Float4 magnitude(Float4 x) { return __builtin_elementwise_abs(x); }

// `size` must not be negative.
[[gnu::always_inline]] inline Float4 with_sign_of(Float4 x, Float4 size) {
  return Float4((Int4(x) & INT32_MIN) | Int4(size));
}

// Adding this leaves the nearest whole number, ties to even, in the low bits of a float that was below 2^22 in size.
inline constexpr float rounding_offset = 0x1.8p23F;

[[gnu::always_inline]] inline Int4 integer_in(Float4 offset_number) {
  return Int4(offset_number) - Int4(splat<Float4>(rounding_offset));
}

[[gnu::always_inline]] inline bool is_any_set(Int4 mask) {
#ifdef __wasm_simd128__
  return __builtin_wasm_any_true_v128(VectorOf<signed char, 16>(mask));
#else
  return __builtin_reduce_or(mask) != 0;
#endif
}

// Each lane of `a` and `b` holds two int16, and gains both their products.
[[gnu::always_inline]] inline Int4 multiply_add_pairs(Int4 sum, Int4 a, Int4 b) {
#if defined(__wasm_simd128__)
  return sum + __builtin_wasm_dot_s_i32x4_i16x8(Short8(a), Short8(b));
#elif defined(__SSE2__)
  return sum + __builtin_ia32_pmaddwd128(Short8(a), Short8(b));
#else
  return sum + (a >> 16) * (b >> 16) + (a << 16 >> 16) * (b << 16 >> 16);
#endif
}

#ifdef __wasm_relaxed_simd__
inline constexpr bool may_multiply_quads = true;

// Each lane of `a` holds four uint8 and each of `b` four int8, and gains their products, where multiplies_quads().
[[gnu::always_inline]] inline Int4 multiply_add_quads(Int4 sum, Int4 a, Int4 b) {
  using Bytes16 = VectorOf<signed char, 16>;
  return __builtin_wasm_relaxed_dot_i8x16_i7x16_add_s_i32x4(Bytes16(b), Bytes16(a), sum);
}
#else
inline constexpr bool may_multiply_quads = false;

inline Int4 multiply_add_quads(Int4 sum, Int4 /*a*/, Int4 /*b*/) { return sum; }
#endif

// WebAssembly leaves it to the machine whether the top bit of `a` is a sign, and whether sums of two products saturate,
// but each machine keeps to one answer. Those with VNNI give the exact sum.
inline bool multiplies_quads() {
  const volatile std::int32_t highest_inputs = -1;
  const volatile auto lowest_weights = static_cast<std::int32_t>(0x80808080);
  return may_multiply_quads &&
         multiply_add_quads(Int4{}, splat<Int4>(+highest_inputs), splat<Int4>(+lowest_weights))[0] == 4 * 255 * -128;
}

}  // namespace tl::kernels
