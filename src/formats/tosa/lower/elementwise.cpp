#include <array>
#include <cmath>

#include "formats/tosa/lower/operands.h"

namespace tl::tosa {
namespace {

using prim::BinaryOp;
using prim::Overflow;
using prim::UnaryOp;

// TOSA repeats axes of size one, but adds none.
template <std::size_t count>
std::array<Var, count> broadcast_inputs(NodeLowering& n) {
  std::array<Var, count> operands{n.input(0)};
  for (std::size_t index = 1; index < count; ++index) operands[index] = input_of_rank(n, index, n.b.rank(operands[0]));
  return operands;
}

template <UnaryOp op>
void unary(NodeLowering& n) {
  n.set_output(n.b.emit(prim::Unary{.op = op, .overflow = Overflow::unpredictable}, {n.input(0)}));
}

template <prim::Rounding rounding>
void round(NodeLowering& n) {
  n.set_output(n.b.round(n.input(0), rounding));
}

void lower_binary(NodeLowering& n, BinaryOp op) {
  const auto [x, y] = broadcast_inputs<2>(n);
  n.set_output(n.b.emit(prim::Binary{.op = op, .overflow = Overflow::unpredictable, .nan = nan_mode_of(n)}, {x, y}));
}

template <BinaryOp op>
void binary(NodeLowering& n) {
  lower_binary(n, op);
}

void require_shift_within(NodeLowering& n, Var shift, int bits) {
  require_within(n, shift, 0, bits - 1, concat("a shift is outside 0 to ", bits - 1));
}

template <BinaryOp op>
void logical_shift(NodeLowering& n) {
  require_shift_within(n, n.input(1), is_early(n) ? 32 : bits_of(n.b.dtype(n.input(1))));
  lower_binary(n, op);
}

// Adds the last bit that was shifted out. For a shift of 0 that is a shift of -1, which gives 0.
Var shift_right_rounded(Builder& b, Var x, Var shift) {
  const Var last = b.binary(BinaryOp::bitwise_and, b.binary(BinaryOp::shift_right, x, b.subtract(shift, 1)), 1);
  return b.add(b.binary(BinaryOp::shift_right, x, shift), last);
}

void lower_arithmetic_right_shift(NodeLowering& n) {
  const auto [x, shift] = broadcast_inputs<2>(n);
  require_shift_within(n, shift, bits_of(n.b.dtype(x)));
  n.set_output(n.boolean("round") ? shift_right_rounded(n.b, x, shift) : n.b.binary(BinaryOp::shift_right, x, shift));
}

void lower_mul(NodeLowering& n) {
  Builder& b = n.b;
  const auto [x, y] = broadcast_inputs<2>(n);
  const auto stated = static_cast<double>(n.integer("shift", 0));
  const Var shift = is_early(n) && n.input_count() < 3 ? b.scalar(DType::int32, stated) : n.input(2);
  const Shape shift_shape = b.static_shape(shift);
  if (is_early(n) ? element_count(shift_shape) != 1 : shift_shape != Shape{1}) {
    fail_invalid("the shift is ", type_text(b.type(shift)), ", but must be a list of one");
  }
  const bool can_shift = b.dtype(x) == DType::int32;
  require_within(n, shift, 0, can_shift ? 63 : 0,
                 can_shift ? "the shift is outside 0 to 63" : "only int32 can have a shift");

  const std::optional<Tensor> known = b.known_tensor(shift);
  if (!can_shift || (known && known->integer_at(0) == 0)) {
    n.set_output(b.multiply(b.convert(x, result_dtype(n)), b.convert(y, result_dtype(n))));
    return;
  }
  const Var bits = b.convert(b.reshape(shift, prim::Integers{}), DType::int64);
  const Var product = b.multiply(b.convert(x, DType::int64), b.convert(y, DType::int64));
  Var result = shift_right_rounded(b, product, bits);
  // Without a shift the low half of the product is the result; with one, the result must fit.
  if (!known) result = b.select(b.equal(bits, 0), b.convert(b.convert(product, DType::int32), DType::int64), result);
  n.set_output(b.emit(prim::Convert{.to = DType::int32, .overflow = Overflow::unpredictable}, {result}));
}

void lower_pow(NodeLowering& n) {
  Builder& b = n.b;
  const auto [x, y] = broadcast_inputs<2>(n);
  if (checks_data(n) && !is_early(n)) {
    b.require(b.logical_and(b.unary(UnaryOp::is_finite, x), b.unary(UnaryOp::is_finite, y)),
              "an operand is not finite");
    b.require(b.less_equal(0, x), "a base is negative");
    b.require(b.binary(BinaryOp::logical_or, b.less(0, x), b.less(0, y)), "a base of 0 has no positive exponent");
  }
  n.set_output(b.binary(BinaryOp::power, x, y));
}

void lower_negate(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const DType dtype = b.dtype(x);
  const Var input_zp = zero_point(n, 1, "input1_zp", dtype);
  const Var output_zp = zero_point(n, 2, "output_zp", dtype);
  if (dtype != DType::int8 && dtype != DType::int16) {
    unary<UnaryOp::negate>(n);
    return;
  }
  const Var sum = b.add(b.convert(input_zp, DType::int32), b.convert(output_zp, DType::int32));
  n.set_output(saturate(b, b.subtract(sum, b.convert(x, DType::int32)), dtype));
}

void lower_select(NodeLowering& n) {
  const auto [condition, if_true, if_false] = broadcast_inputs<3>(n);
  n.set_output(n.b.select(condition, if_true, if_false));
}

void lower_clamp(NodeLowering& n) {
  const Var x = n.input(0);
  n.ignore({"min_int", "max_int", "min_fp", "max_fp"});
  const std::string_view suffix = !is_early(n) || n.has("min_val") ? "_val" : is_real(n.b.dtype(x)) ? "_fp" : "_int";
  const double low = n.real(concat("min", suffix));
  const double high = n.real(concat("max", suffix));
  if (std::isnan(low) || std::isnan(high) || high < low)
    fail_invalid("the bounds ", low, " and ", high, " are not in order");
  n.set_output(n.b.emit(prim::Clamp{.low = low, .high = high, .nan = nan_mode_of(n)}, {x}));
}

void lower_cast(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  if (checks_data(n) && !is_early(n) && is_real(b.dtype(x)) && is_integer(result_dtype(n))) {
    b.require(b.equal(x, x), "NaN is cast to an integer");
  }
  n.set_output(b.emit(prim::Convert{.to = result_dtype(n), .rounding = prim::Rounding::half_even}, {x}));
}

void lower_table(NodeLowering& n) {
  Builder& b = n.b;
  const DType dtype = b.dtype(n.input(0));
  const Var table = vector_parameter(n, 1, "table", dtype);
  require_same_size(b.dim(table, 0), dtype == DType::int8 ? 256 : 513,
                    "the table's length and the one that its type needs");
  const Var place = b.subtract(b.convert(n.input(0), DType::int32), lowest_of(dtype));
  if (dtype == DType::int8) {
    n.set_output(b.gather(table, place, 0));
    return;
  }
  // The top nine bits pick an entry, and the other seven lead towards the next.
  const Var entries = b.convert(table, DType::int32);
  const Var index = b.binary(BinaryOp::shift_right, place, 7);
  const Var base = b.gather(entries, index, 0);
  const Var slope = b.subtract(b.gather(entries, b.add(index, 1), 0), base);
  require_within(n, slope, lowest_of(dtype), highest_of(dtype), "neighbours in the table differ by more than an int16");
  n.set_output(b.add(b.multiply(base, 128), b.multiply(slope, b.binary(BinaryOp::bitwise_and, place, 127))));
}

constexpr auto elementwise_operators = std::to_array<OperatorRule>({
    {"ABS", unary<UnaryOp::abs>},
    {"ADD", binary<BinaryOp::add>},
    {"ARITHMETIC_RIGHT_SHIFT", lower_arithmetic_right_shift},
    {"BITWISE_AND", binary<BinaryOp::bitwise_and>},
    {"BITWISE_NOT", unary<UnaryOp::bitwise_not>},
    {"BITWISE_OR", binary<BinaryOp::bitwise_or>},
    {"BITWISE_XOR", binary<BinaryOp::bitwise_xor>},
    {"CAST", lower_cast},
    {"CEIL", round<prim::Rounding::ceil>},
    {"CLAMP", lower_clamp},
    {"CLZ", unary<UnaryOp::count_leading_zeros>},
    {"COS", unary<UnaryOp::cos>},
    {"EQUAL", binary<BinaryOp::equal>},
    {"ERF", unary<UnaryOp::erf>},
    {"EXP", unary<UnaryOp::exp>},
    {"FLOOR", round<prim::Rounding::floor>},
    {"GREATER", binary<BinaryOp::greater>},
    {"GREATER_EQUAL", binary<BinaryOp::greater_equal>},
    {"INTDIV", binary<BinaryOp::divide>},
    {"LOG", unary<UnaryOp::log>},
    {"LOGICAL_AND", binary<BinaryOp::logical_and>},
    {"LOGICAL_LEFT_SHIFT", logical_shift<BinaryOp::shift_left>},
    {"LOGICAL_NOT", unary<UnaryOp::logical_not>},
    {"LOGICAL_OR", binary<BinaryOp::logical_or>},
    {"LOGICAL_RIGHT_SHIFT", logical_shift<BinaryOp::shift_right_logical>},
    {"LOGICAL_XOR", binary<BinaryOp::logical_xor>},
    {"MAXIMUM", binary<BinaryOp::maximum>},
    {"MINIMUM", binary<BinaryOp::minimum>},
    {"MUL", lower_mul},
    {"NEGATE", lower_negate},
    {"POW", lower_pow},
    {"RECIPROCAL", unary<UnaryOp::reciprocal>},
    {"RSQRT", unary<UnaryOp::rsqrt>},
    {"SELECT", lower_select},
    {"SIGMOID", unary<UnaryOp::sigmoid>},
    {"SIN", unary<UnaryOp::sin>},
    {"SUB", binary<BinaryOp::subtract>},
    {"TABLE", lower_table},
    {"TANH", unary<UnaryOp::tanh>},
});

}  // namespace

OperatorRules elementwise_rules() { return elementwise_operators; }

}  // namespace tl::tosa
