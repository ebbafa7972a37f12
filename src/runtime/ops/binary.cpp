#include "runtime/ops/binary.h"

#include <cmath>
#include <cstring>

#include "runtime/ops/arrange.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using prim::BinaryOp;

double extreme(double a, double b, bool prefers_b, prim::NanMode nan) {
  if (!std::isunordered(a, b)) return prefers_b ? b : a;
  return std::isnan(a) == (nan == prim::NanMode::propagate) ? a : b;
}

double floor_remainder(double a, double b) {
  const double remainder = std::fmod(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

Integer integer_power(const IntegerType& type, Integer base, Integer exponent) {
  if (type.is_negative(exponent)) {
    if (base == 0) fail_unpredictable("zero is raised to a negative power");
    if (base != 1 && base != -1) return 0;
    return (exponent & 1) != 0 ? base : 1;
  }
  Integer result = 1;
  for (std::uint64_t left = bits_in(exponent); left != 0; left >>= 1U, base = wrapping_multiply(base, base)) {
    if ((left & 1U) != 0) result = wrapping_multiply(result, base);
  }
  return type.wrapped(result);
}

Integer shifted(BinaryOp op, const IntegerType& type, Integer a, Integer amount) {
  if (type.is_negative(amount)) return 0;
  const bool keeps_sign = op == BinaryOp::shift_right && type.is_negative(a);
  if (!type.less(amount, 64)) return keeps_sign ? -1 : 0;
  if (op == BinaryOp::shift_left) return type.wrapped(static_cast<Integer>(bits_in(a) << amount));
  return keeps_sign ? a >> amount : type.wrapped(static_cast<Integer>(type.unsigned_bits(a) >> amount));
}

bool gives_truth(BinaryOp op) { return op >= BinaryOp::equal; }

template <class Number>
bool holds(BinaryOp op, Number a, Number b, bool is_less) {
  switch (op) {
    case BinaryOp::equal: return a == b;
    case BinaryOp::not_equal: return a != b;
    case BinaryOp::less: return is_less;
    case BinaryOp::less_equal: return is_less || a == b;
    case BinaryOp::logical_and: return a != 0 && b != 0;
    case BinaryOp::logical_or: return a != 0 || b != 0;
    default: return (a != 0) != (b != 0);
  }
}

Tensor equal_strings(const Tensor& a, const Tensor& b, const TensorType& result) {
  const auto places_in = [](const Tensor& strings) {
    Tensor places(DType::int64, strings.shape());
    for (std::size_t i = 0; i < places.size(); ++i) places.set_integer(i, static_cast<Integer>(i));
    return places;
  };
  const auto are_equal = [&](Integer x, Integer y) {
    return Integer{a.strings()[static_cast<std::size_t>(x)] == b.strings()[static_cast<std::size_t>(y)]};
  };
  return map_elements<Integer>(result, are_equal, places_in(a), places_in(b));
}

Tensor compare(BinaryOp op, const Tensor& a, const Tensor& b, const TensorType& result) {
  if (a.dtype() == DType::string) return equal_strings(a, b, result);
  if (op == BinaryOp::greater) return compare(BinaryOp::less, b, a, result);
  if (op == BinaryOp::greater_equal) return compare(BinaryOp::less_equal, b, a, result);
  if (is_real(a.dtype())) {
    return map_elements<double>(result, [=](double x, double y) { return Integer{holds(op, x, y, x < y)}; }, a, b);
  }
  const IntegerType type(a.dtype());
  return map_elements<Integer>(
      result, [=](Integer x, Integer y) { return Integer{holds(op, x, y, type.less(x, y))}; }, a, b);
}

}  // namespace

double real_result(const prim::Binary& binary, DType dtype, double a, double b) {
  switch (binary.op) {
    case BinaryOp::add: return a + b;
    case BinaryOp::subtract: return a - b;
    case BinaryOp::multiply: return a * b;
    case BinaryOp::divide: return a / b;
    // A float32 quotient can round up to a whole number, and the frameworks take the floor of that.
    case BinaryOp::floor_divide: return std::floor(dtype == DType::float64 ? a / b : static_cast<float>(a / b));
    case BinaryOp::remainder: return std::fmod(a, b);
    case BinaryOp::floor_remainder: return floor_remainder(a, b);
    case BinaryOp::power: return std::pow(a, b);
    case BinaryOp::maximum: return extreme(a, b, b > a, binary.nan);
    case BinaryOp::minimum: return extreme(a, b, b < a, binary.nan);
    case BinaryOp::squared_difference: return (a - b) * (a - b);
    case BinaryOp::prelu: return a < 0 ? a * b : a;
    case BinaryOp::atan2: return std::atan2(a, b);
    default: fail_invalid("this operation does not take real numbers");
  }
}

Integer integer_result(BinaryOp op, const IntegerType& type, Integer a, Integer b) {
  const auto signs_differ = [&](Integer x) { return x != 0 && type.is_negative(x) != type.is_negative(b); };
  switch (op) {
    case BinaryOp::add: return type.add(a, b);
    case BinaryOp::subtract: return type.subtract(a, b);
    case BinaryOp::multiply: return type.multiply(a, b);
    case BinaryOp::divide: return type.divide(a, b);
    case BinaryOp::floor_divide: return type.divide(a, b) - Integer{signs_differ(type.remainder(a, b))};
    case BinaryOp::remainder: return type.remainder(a, b);
    case BinaryOp::floor_remainder: return type.remainder(a, b) + (signs_differ(type.remainder(a, b)) ? b : 0);
    case BinaryOp::power: return integer_power(type, a, b);
    case BinaryOp::maximum: return type.less(a, b) ? b : a;
    case BinaryOp::minimum: return type.less(b, a) ? b : a;
    case BinaryOp::squared_difference: return type.multiply(type.subtract(a, b), type.subtract(a, b));
    case BinaryOp::prelu: return type.is_negative(a) ? type.multiply(a, b) : a;
    case BinaryOp::bitwise_and: return a & b;
    case BinaryOp::bitwise_or: return a | b;
    case BinaryOp::bitwise_xor: return a ^ b;
    case BinaryOp::shift_left:
    case BinaryOp::shift_right:
    case BinaryOp::shift_right_logical: return shifted(op, type, a, b);
    default: fail_invalid("this operation does not take integers");
  }
}

Tensor evaluate(const prim::Binary& binary, const Call& call) {
  if (gives_truth(binary.op)) return compare(binary.op, call[0], call[1], call.type());
  const DType dtype = call[0].dtype();
  if (is_real(dtype)) {
    return map_elements<double>(
        call.type(), [&](double a, double b) { return real_result(binary, dtype, a, b); }, call[0], call[1]);
  }
  const IntegerType type(dtype, binary.overflow);
  return map_elements<Integer>(
      call.type(), [&](Integer a, Integer b) { return integer_result(binary.op, type, a, b); }, call[0], call[1]);
}

Tensor evaluate(const prim::Select& /*select*/, const Call& call) {
  const Tensor condition = broadcast_to(call[0], call.shape());
  const Tensor if_true = broadcast_to(call[1], call.shape());
  Tensor result = broadcast_to(call[2], call.shape());
  const std::size_t size = element_size(result.dtype());
  const std::span<const std::byte> truths = condition.bytes();
  for (std::size_t i = 0; i < truths.size(); ++i) {
    if (truths[i] != std::byte{0}) std::memcpy(&result.bytes()[i * size], &if_true.bytes()[i * size], size);
  }
  return result;
}

}  // namespace tl::runtime
