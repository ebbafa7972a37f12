#include "runtime/ops/integer_type.h"

#include "core/error.h"

namespace tl::runtime {

IntegerType::IntegerType(DType dtype, prim::Overflow overflow)
    : dtype_(dtype),
      overflow_(overflow),
      bits_(dtype == DType::boolean ? 1 : bits_of(dtype)),
      is_uint64_(dtype == DType::uint64),
      lowest_(lowest_of(dtype)),
      highest_(highest_of(dtype)) {
  if (dtype != DType::boolean && !is_integer(dtype)) fail_unsupported(name_of(dtype), " cannot be computed with");
}

Integer IntegerType::wrapped(Integer a) const {
  if (lowest_ == 0) return static_cast<Integer>(unsigned_bits(a));
  return static_cast<Integer>(bits_in(a) << (64 - bits_)) >> (64 - bits_);
}

Integer IntegerType::overflowed(Integer low_bits, bool is_too_high) const {
  if (overflow_ == prim::Overflow::unpredictable) fail_unpredictable("a result overflows ", name_of(dtype_));
  if (overflow_ == prim::Overflow::wrap) return wrapped(low_bits);
  return is_too_high ? highest() : lowest_;
}

Integer IntegerType::add_wide(Integer a, Integer b) const {
  const Integer sum = wrapping_add(a, b);
  return less(sum, a) == is_negative(b) ? sum : overflowed(sum, !is_negative(b));
}

Integer IntegerType::subtract_wide(Integer a, Integer b) const {
  const Integer difference = wrapping_subtract(a, b);
  return less(a, difference) == is_negative(b) ? difference : overflowed(difference, is_negative(b));
}

Integer IntegerType::multiply_wide(Integer a, Integer b) const {
  // WebAssembly has no overflow flag, so the common case is told by the operands.
  if (a == static_cast<std::int32_t>(a) && b == static_cast<std::int32_t>(b) && !is_uint64_) return fit(a * b);
  if (is_uint64_) {
    std::uint64_t product = 0;
    const bool overflows = __builtin_mul_overflow(bits_in(a), bits_in(b), &product);
    return overflows ? overflowed(static_cast<Integer>(product), true) : static_cast<Integer>(product);
  }
  Integer product = 0;
  return __builtin_mul_overflow(a, b, &product) ? overflowed(product, (a < 0) == (b < 0)) : fit(product);
}

Integer IntegerType::divide(Integer a, Integer b) const {
  if (b == 0) fail_unpredictable("an integer is divided by zero");
  if (is_uint64_) return static_cast<Integer>(bits_in(a) / bits_in(b));
  return b == -1 ? subtract(0, a) : a / b;
}

Integer IntegerType::remainder(Integer a, Integer b) const {
  return is_negative(b) && b == -1 ? 0 : wrapping_subtract(a, wrapping_multiply(divide(a, b), b));
}

}  // namespace tl::runtime
