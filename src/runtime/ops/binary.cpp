#include "runtime/ops/binary.h"

#include <cmath>
#include <cstring>

#include "runtime/ops/arrange.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

using Op = prim::BinaryOp;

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

Integer shifted(Op op, const IntegerType& type, Integer a, Integer amount) {
  if (type.is_negative(amount)) return 0;
  const bool keeps_sign = op == Op::shift_right && type.is_negative(a);
  if (!type.less(amount, 64)) return keeps_sign ? -1 : 0;
  if (op == Op::shift_left) return type.wrapped(static_cast<Integer>(bits_in(a) << amount));
  return keeps_sign ? a >> amount : type.wrapped(static_cast<Integer>(type.unsigned_bits(a) >> amount));
}

bool gives_truth(Op op) { return op >= Op::equal; }

template <class Number>
bool holds(Op op, Number a, Number b, bool is_less) {
  switch (op) {
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::less: return is_less;
    case Op::less_equal: return is_less || a == b;
    case Op::logical_and: return a != 0 && b != 0;
    case Op::logical_or: return a != 0 || b != 0;
    default: return (a != 0) != (b != 0);
  }
}

Tensor compare(Op op, const Tensor& a, const Tensor& b, const TensorType& result) {
  if (op == Op::greater) return compare(Op::less, b, a, result);
  if (op == Op::greater_equal) return compare(Op::less_equal, b, a, result);
  if (is_real(a.dtype())) {
    return map_elements<double>(result, [=](double x, double y) { return Integer{holds(op, x, y, x < y)}; }, a, b);
  }
  const IntegerType type(a.dtype());
  return map_elements<Integer>(
      result, [=](Integer x, Integer y) { return Integer{holds(op, x, y, type.less(x, y))}; }, a, b);
}

Tensor combine_tuned(kernels::Arithmetic arithmetic, const Call& call) {
  const auto operand = [&](std::size_t index) {
    return kernels::FloatOperand{call[index].elements<float>(), *call.operands[index]->type.shape};
  };
  const kernels::FloatOperand a = operand(0);
  const kernels::FloatOperand b = operand(1);
  // Moving a tensor leaves its elements where they are.
  const auto spare =
      std::ranges::find_if(call.operands, [&](const Held& held) { return is_sole(held) && held->type == call.type(); });
  Tensor result = spare == call.operands.end() ? zeros(call.type()) : take(*spare);
  kernels::combine(arithmetic, a, b, call.shape(), call.bounds, result.elements<float>());
  return result;
}

}  // namespace

double real_result(const prim::Binary& binary, DType dtype, double a, double b) {
  switch (binary.op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    // A float32 quotient can round up to a whole number, and the frameworks take the floor of that.
    case Op::floor_divide: return std::floor(dtype == DType::float64 ? a / b : static_cast<float>(a / b));
    case Op::remainder: return std::fmod(a, b);
    case Op::floor_remainder: return floor_remainder(a, b);
    case Op::power: return std::pow(a, b);
    case Op::maximum: return extreme(a, b, b > a, binary.nan);
    case Op::minimum: return extreme(a, b, b < a, binary.nan);
    case Op::squared_difference: return (a - b) * (a - b);
    case Op::prelu: return a < 0 ? a * b : a;
    case Op::atan2: return std::atan2(a, b);
    default: fail_invalid("this operation does not take real numbers");
  }
}

Integer integer_result(Op op, const IntegerType& type, Integer a, Integer b) {
  const auto signs_differ = [&](Integer x) { return x != 0 && type.is_negative(x) != type.is_negative(b); };
  switch (op) {
    case Op::add: return type.add(a, b);
    case Op::subtract: return type.subtract(a, b);
    case Op::multiply: return type.multiply(a, b);
    case Op::divide: return type.divide(a, b);
    case Op::floor_divide: return type.divide(a, b) - Integer{signs_differ(type.remainder(a, b))};
    case Op::remainder: return type.remainder(a, b);
    case Op::floor_remainder: return type.remainder(a, b) + (signs_differ(type.remainder(a, b)) ? b : 0);
    case Op::power: return integer_power(type, a, b);
    case Op::maximum: return type.less(a, b) ? b : a;
    case Op::minimum: return type.less(b, a) ? b : a;
    case Op::squared_difference: return type.multiply(type.subtract(a, b), type.subtract(a, b));
    case Op::prelu: return type.is_negative(a) ? type.multiply(a, b) : a;
    case Op::bitwise_and: return a & b;
    case Op::bitwise_or: return a | b;
    case Op::bitwise_xor: return a ^ b;
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_logical: return shifted(op, type, a, b);
    default: fail_invalid("this operation does not take integers");
  }
}

std::optional<kernels::Arithmetic> tuned_arithmetic(const prim::Binary& binary) {
  if (binary.nan != prim::NanMode::propagate) return std::nullopt;
  switch (binary.op) {
    case Op::add: return kernels::Arithmetic::add;
    case Op::subtract: return kernels::Arithmetic::subtract;
    case Op::multiply: return kernels::Arithmetic::multiply;
    case Op::divide: return kernels::Arithmetic::divide;
    case Op::minimum: return kernels::Arithmetic::minimum;
    case Op::maximum: return kernels::Arithmetic::maximum;
    default: return std::nullopt;
  }
}

Tensor evaluate(const prim::Binary& binary, const Call& call) {
  if (const auto tuned = tuned_arithmetic(binary); tuned && call.is_tuned()) return combine_tuned(*tuned, call);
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
