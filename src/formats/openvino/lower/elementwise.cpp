// Arithmetic, activations, conversions and fake quantisation.
#include <array>
#include <limits>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"

namespace tl::openvino {
namespace {

using prim::BinaryOp;
using prim::Rounding;
using prim::UnaryOp;

template <UnaryOp op>
void unary(NodeLowering& n) {
  n.set_output(n.b.unary(op, n.input(0)));
}

// These are valid on integers too, but OpenVINO's own implementations do not agree on how to round them.
void real_function(NodeLowering& n, UnaryOp op) {
  Builder& b = n.b;
  const Var x = n.input(0);
  if (is_integer(b.dtype(x))) fail_unsupported(n.type(), " of integers is not supported");
  n.set_output(b.unary(op, x));
}

template <UnaryOp op>
void real_unary(NodeLowering& n) {
  real_function(n, op);
}

// Leaves only operands that NumPy's rule treats as the layer's own would.
void check_broadcast(NodeLowering& n) {
  const std::string mode = lower_case(n.text("auto_broadcast", "numpy"));
  if (mode == "numpy") return;
  const Shape first = n.b.dims(n.input(0));
  for (const Var operand : n.inputs()) {
    const Shape dims = n.b.dims(operand);
    if (mode == "none" || mode == "explicit") {
      if (!are_compatible(first, dims)) {
        fail_invalid("auto_broadcast is ", mode, ", but the shapes are ", shape_text(first), " and ", shape_text(dims));
      }
    } else if (mode != "pdpd" || (dims.size() != first.size() && known_element_count(dims) != 1)) {
      // Paddle's rule aligns a shorter operand at an axis that the file does not store.
      n.refuse_value("auto_broadcast", mode);
    }
  }
}

void apply_binary(NodeLowering& n, BinaryOp op) {
  check_broadcast(n);
  n.set_output(n.b.binary(op, n.input(0), n.input(1)));
}

template <BinaryOp op>
void binary(NodeLowering& n) {
  apply_binary(n, op);
}

void divide(NodeLowering& n) {
  const bool rounds_down = n.boolean("m_pythondiv") && is_integer(n.b.dtype(n.input(0)));
  apply_binary(n, rounds_down ? BinaryOp::floor_divide : BinaryOp::divide);
}

void select(NodeLowering& n) {
  check_broadcast(n);
  n.set_output(n.b.select(n.b.convert(n.input(0), DType::boolean), n.input(1), n.input(2)));
}

template <Rounding rounding>
void round_to(NodeLowering& n) {
  n.set_output(n.b.round(n.input(0), rounding));
}

void round_nearest(NodeLowering& n) {
  const auto rounding =
      n.choice<Rounding>("mode", {{"half_to_even", Rounding::half_even}, {"half_away_from_zero", Rounding::half_away}});
  n.set_output(n.b.round(n.input(0), rounding));
}

void is_infinite(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto matches = [&](std::string_view flag, double value) {
    return b.logical_and(b.equal(x, value), b.scalar(DType::boolean, n.boolean(flag) ? 1 : 0));
  };
  const Var negative = matches("detect_negative", -infinity);
  n.set_output(b.binary(BinaryOp::logical_or, negative, matches("detect_positive", infinity)));
}

void clamp(NodeLowering& n) { n.set_output(n.b.clamp(n.input(0), n.real("min"), n.real("max"))); }

void elu(NodeLowering& n) { n.set_output(n.b.unary(UnaryOp::elu, n.input(0), n.real("alpha"))); }

void gelu(NodeLowering& n) {
  const auto op =
      n.choice<UnaryOp>("approximation_mode", {{"erf", UnaryOp::gelu}, {"tanh", UnaryOp::gelu_tanh}}, "erf");
  n.set_output(n.b.unary(op, n.input(0)));
}

void hard_sigmoid(NodeLowering& n) {
  Builder& b = n.b;
  const Var scaled = b.multiply(n.input(0), scalar_input(n, 1));
  n.set_output(b.clamp(b.add(scaled, scalar_input(n, 2)), 0, 1));
}

void fixed_hard_sigmoid(NodeLowering& n) { n.set_output(n.b.unary(UnaryOp::hard_sigmoid, n.input(0), 1.0 / 6, 0.5)); }

// A vector as long as the channel axis goes along that axis, where NumPy's rule would put it last.
void prelu(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  // The first half-precision files kept their slopes in float32.
  Var slope = is_real(b.dtype(x)) ? b.convert(n.input(1), b.dtype(x)) : n.input(1);
  if (b.rank(slope) == 1 && b.rank(x) > 2 && b.dim(slope, 0) != 1 && b.dim(slope, 0) == b.dim(x, 1)) {
    Shape shape(static_cast<std::size_t>(b.rank(x)), 1);
    shape[1] = b.dim(slope, 0);
    slope = b.reshape(slope, shape);
  }
  n.set_output(b.binary(BinaryOp::prelu, x, slope));
}

void selu(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Var negative = b.multiply(b.unary(UnaryOp::expm1, x), scalar_input(n, 1));
  const Var unscaled = b.select(b.less(0, x), x, negative);
  n.set_output(b.multiply(unscaled, scalar_input(n, 2)));
}

void swish(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  n.set_output(n.optional_input(1) ? b.multiply(x, b.unary(UnaryOp::sigmoid, b.multiply(x, scalar_input(n, 1))))
                                   : b.unary(UnaryOp::swish, x));
}

Var converted(NodeLowering& n, Var x, DType to) {
  if (to == DType::unknown) throw NotKnown("the element type of the result is not known");
  if (to == DType::nf4 && n.b.dtype(x) != to) fail_unsupported("converting to nf4 is not supported");
  // OpenVINO takes a real to these types by way of a wider integer, so one that is out of range wraps.
  const bool wraps = to == DType::int8 || to == DType::uint8 || to == DType::int16 || to == DType::uint16;
  if (is_real(n.b.dtype(x)) && (wraps || to == DType::uint32)) x = n.b.convert(x, wraps ? DType::int32 : DType::int64);
  return to_working_type(n.lowering, n.b.convert(x, to));
}

void convert(NodeLowering& n) { n.set_output(converted(n, n.input(0), type_attribute(n, "destination_type"))); }

void convert_like(NodeLowering& n) {
  const DType stated = n.model[n.input_value(1)].dtype;
  n.set_output(converted(n, n.input(0), stated != DType::unknown ? stated : n.b.dtype(n.input(1))));
}

// The writer has worked out the common type, and states it on the ports.
void promote_types(NodeLowering& n) {
  n.ignore({"promote_unsafe", "pytorch_scalar_promotion", "u64_integer_promotion_target"});
  for (const std::size_t i : {0U, 1U}) n.set_output(i, converted(n, n.input(i), n.stated_output_type(i).dtype));
}

void fake_quantize(NodeLowering& n) {
  check_broadcast(n);
  n.set_output(n.b.emit(prim::FakeQuantize{.levels = n.integer("levels")}, n.inputs()));
}

// OpenVINO rounds twice: to float16, and from there to eight bits.
void fake_convert(NodeLowering& n) {
  Builder& b = n.b;
  const Var scale = n.input(1);
  const Term shift = n.optional_input(2) ? Term(n.input(2)) : Term(0);
  Var x = b.subtract(b.multiply(n.input(0), scale), shift);
  for (const DType to : {DType::float16, type_attribute(n, "destination_type")}) {
    x = b.emit(prim::Convert{.to = to, .overflow = prim::Overflow::saturate}, {x});
  }
  n.set_output(b.divide(b.add(b.convert(x, b.dtype(scale)), shift), scale));
}

constexpr auto elementwise_operators = std::to_array<Rule>({
    {"Abs", unary<UnaryOp::abs>},
    {"Acos", real_unary<UnaryOp::acos>},
    {"Acosh", real_unary<UnaryOp::acosh>},
    {"Add", binary<BinaryOp::add>},
    {"Asin", real_unary<UnaryOp::asin>},
    {"Asinh", real_unary<UnaryOp::asinh>},
    {"Atan", real_unary<UnaryOp::atan>},
    {"Atanh", real_unary<UnaryOp::atanh>},
    {"BitwiseAnd", binary<BinaryOp::bitwise_and>},
    {"BitwiseLeftShift", binary<BinaryOp::shift_left>},
    {"BitwiseNot", unary<UnaryOp::bitwise_not>},
    {"BitwiseOr", binary<BinaryOp::bitwise_or>},
    {"BitwiseRightShift", binary<BinaryOp::shift_right>},
    {"BitwiseXor", binary<BinaryOp::bitwise_xor>},
    {"Ceiling", round_to<Rounding::ceil>},
    {"Clamp", clamp},
    {"Convert", convert},
    {"ConvertLike", convert_like},
    {"ConvertPromoteTypes", promote_types},
    {"Cos", real_unary<UnaryOp::cos>},
    {"Cosh", real_unary<UnaryOp::cosh>},
    {"Divide", divide},
    {"Elu", elu},
    {"Equal", binary<BinaryOp::equal>},
    {"Erf", real_unary<UnaryOp::erf>},
    {"Exp", real_unary<UnaryOp::exp>},
    {"FakeConvert", fake_convert},
    {"FakeQuantize", fake_quantize},
    {"Floor", round_to<Rounding::floor>},
    {"FloorMod", binary<BinaryOp::floor_remainder>},
    {"Gelu", gelu},
    {"Greater", binary<BinaryOp::greater>},
    {"GreaterEqual", binary<BinaryOp::greater_equal>},
    {"HSigmoid", fixed_hard_sigmoid},
    {"HSwish", unary<UnaryOp::hard_swish>},
    {"HardSigmoid", hard_sigmoid},
    {"IsFinite", unary<UnaryOp::is_finite>},
    {"IsInf", is_infinite},
    {"IsNaN", unary<UnaryOp::is_nan>},
    {"Less", binary<BinaryOp::less>},
    {"LessEqual", binary<BinaryOp::less_equal>},
    {"Log", real_unary<UnaryOp::log>},
    {"LogicalAnd", binary<BinaryOp::logical_and>},
    {"LogicalNot", unary<UnaryOp::logical_not>},
    {"LogicalOr", binary<BinaryOp::logical_or>},
    {"LogicalXor", binary<BinaryOp::logical_xor>},
    {"Maximum", binary<BinaryOp::maximum>},
    {"Minimum", binary<BinaryOp::minimum>},
    {"Mish", unary<UnaryOp::mish>},
    {"Mod", binary<BinaryOp::remainder>},
    {"Multiply", binary<BinaryOp::multiply>},
    {"Negative", unary<UnaryOp::negate>},
    {"NotEqual", binary<BinaryOp::not_equal>},
    {"PRelu", prelu},
    {"Power", binary<BinaryOp::power>},
    {"Relu", unary<UnaryOp::relu>},
    {"Round", round_nearest},
    {"Select", select},
    {"Selu", selu},
    {"Sigmoid", real_unary<UnaryOp::sigmoid>},
    {"Sign", unary<UnaryOp::sign>},
    {"Sin", real_unary<UnaryOp::sin>},
    {"Sinh", real_unary<UnaryOp::sinh>},
    {"SoftPlus", unary<UnaryOp::softplus>},
    {"SoftSign", unary<UnaryOp::softsign>},
    {"Sqrt", real_unary<UnaryOp::sqrt>},
    {"SquaredDifference", binary<BinaryOp::squared_difference>},
    {"Subtract", binary<BinaryOp::subtract>},
    {"Swish", swish},
    {"Tan", real_unary<UnaryOp::tan>},
    {"Tanh", real_unary<UnaryOp::tanh>},
});

}  // namespace

Rules elementwise_rules() { return elementwise_operators; }

}  // namespace tl::openvino
