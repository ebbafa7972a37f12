// 128-bit vectors in clang's own notation, so that one source serves WebAssembly and native builds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tl::kernels {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));
using Short8 = std::int16_t __attribute__((vector_size(16)));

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

// sum + a * b
template <class Vector>
[[gnu::always_inline]] inline Vector multiply_add(Vector sum, Vector a, Vector b) {
  return sum + a * b;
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

}  // namespace tl::kernels
