// Arithmetic in one integer type, on values held as int64.
#pragma once

#include <cstdint>

#include "core/dtype.h"
#include "program/primitives/common.h"
#include "runtime/ops/elements.h"

namespace tl::runtime {

inline std::uint64_t bits_in(Integer value) { return static_cast<std::uint64_t>(value); }
inline Integer wrapping_add(Integer a, Integer b) { return static_cast<Integer>(bits_in(a) + bits_in(b)); }
inline Integer wrapping_subtract(Integer a, Integer b) { return static_cast<Integer>(bits_in(a) - bits_in(b)); }
inline Integer wrapping_multiply(Integer a, Integer b) { return static_cast<Integer>(bits_in(a) * bits_in(b)); }

class IntegerType {
 public:
  explicit IntegerType(DType dtype, prim::Overflow overflow = prim::Overflow::wrap);

  int bits() const { return bits_; }
  Integer lowest() const { return lowest_; }
  Integer highest() const { return is_uint64_ ? -1 : highest_; }
  bool is_negative(Integer a) const { return a < 0 && !is_uint64_; }
  bool less(Integer a, Integer b) const { return is_uint64_ ? bits_in(a) < bits_in(b) : a < b; }
  // The bits of the type, with zeros above them.
  std::uint64_t unsigned_bits(Integer a) const { return bits_in(a) << (64 - bits_) >> (64 - bits_); }
  Integer wrapped(Integer a) const;

  // These treat a result that the type does not hold as the overflow rule says.
  Integer fit(Integer exact) const {
    return exact >= lowest_ && exact <= highest_ ? exact : overflowed(exact, exact > highest_);
  }
  Integer add(Integer a, Integer b) const { return bits_ < 64 ? fit(a + b) : add_wide(a, b); }
  Integer subtract(Integer a, Integer b) const { return bits_ < 64 ? fit(a - b) : subtract_wide(a, b); }
  Integer multiply(Integer a, Integer b) const { return bits_ < 32 ? fit(a * b) : multiply_wide(a, b); }
  // Towards zero. Dividing by zero is unpredictable.
  Integer divide(Integer a, Integer b) const;
  Integer remainder(Integer a, Integer b) const;
  // For a result past one end of the type, of which only the low bits are known.
  Integer overflowed(Integer low_bits, bool is_too_high) const;

  // Saturated; NaN becomes 0. The number is whole.
  Integer from_real(double number) const {
    if (number > -0x1p63 && number < 0x1p63) return std::clamp(static_cast<Integer>(number), lowest_, highest_);
    if (is_uint64_ && number > 0 && number < 0x1p64) return static_cast<Integer>(static_cast<std::uint64_t>(number));
    if (number > 0) return highest();
    return number < 0 ? lowest_ : 0;
  }

 private:
  Integer add_wide(Integer a, Integer b) const;
  Integer subtract_wide(Integer a, Integer b) const;
  Integer multiply_wide(Integer a, Integer b) const;

  DType dtype_;
  prim::Overflow overflow_;
  int bits_;
  bool is_uint64_;
  Integer lowest_;
  Integer highest_;
};

}  // namespace tl::runtime
