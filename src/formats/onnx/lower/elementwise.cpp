// Arithmetic, comparisons and activations.
#include <cmath>

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::BinaryOp;
using prim::UnaryOp;

template <UnaryOp op>
void unary(NodeLowering& n) {
  n.set_output(n.b.unary(op, n.input(0)));
}

template <UnaryOp op>
void unary_with_alpha(NodeLowering& n) {
  n.set_output(n.b.unary(op, n.input(0), n.real("alpha")));
}

template <prim::Rounding rounding>
void round(NodeLowering& n) {
  n.set_output(n.b.round(n.input(0), rounding));
}

// Before opset 7, the second operand may be aligned with an axis of the first.
void apply_binary(NodeLowering& n, BinaryOp op) {
  Builder& b = n.b;
  Var second = n.input(1);
  if (opset_of(n) < 7 && n.has("axis")) {
    const std::int64_t end = b.rank(n.input(0)) - b.axis(n.input(0), n.integer("axis"));
    second = unsqueeze(b, second, axes_between(b.rank(second), end));
  }
  n.set_output(b.binary(op, n.input(0), second));
}

template <BinaryOp op>
void binary(NodeLowering& n) {
  apply_binary(n, op);
}

Var folded(NodeLowering& n, BinaryOp op) {
  Var result = widened(n.b, n.input(0));
  for (std::size_t i = 1; i < n.input_count(); ++i) result = n.b.binary(op, result, widened(n.b, n.input(i)));
  return result;
}

// The result has the type of the base.
void power(NodeLowering& n) {
  Builder& b = n.b;
  const Var base = n.input(0);
  const Var exponent = n.input(1);
  const DType dtype = b.dtype(base);
  const std::optional<Tensor> known = b.type(exponent).shape == Shape{} ? b.known_tensor(exponent) : std::nullopt;
  if (known && known->real_at(0) == 2) return n.set_output(b.multiply(base, base));
  const bool is_alike = dtype == b.dtype(exponent) || (is_integer(dtype) && is_integer(b.dtype(exponent)));
  const DType common = is_alike ? dtype : DType::float64;
  n.set_output(b.convert(b.binary(BinaryOp::power, b.convert(base, common), b.convert(exponent, common)), dtype));
}

// A negative count shifts every bit out, as one past the width does.
void shift(NodeLowering& n) {
  Builder& b = n.b;
  const auto op = n.choice<BinaryOp>("direction", {{"LEFT", BinaryOp::shift_left}, {"RIGHT", BinaryOp::shift_right}});
  const Var count = n.input(1);
  n.set_output(b.binary(op, n.input(0), b.select(b.less(count, 0), 64, count)));
}

void clip(NodeLowering& n) {
  Builder& b = n.b;
  Var x = n.input(0);
  if (opset_of(n) < 11) return n.set_output(b.clamp(x, n.real("min", -infinity), n.real("max", infinity)));
  const Var low = n.optional_input(1);
  const Var high = n.optional_input(2);
  const auto bound = [&](Var given, double absent) {
    if (!given) return absent;
    return b.known_tensor(given) ? b.real(given) : std::numeric_limits<double>::quiet_NaN();
  };
  // A Clamp can become a part of the layer before it.
  if (is_real(b.dtype(x)) && bound(low, -infinity) <= bound(high, infinity)) {
    return n.set_output(b.clamp(x, bound(low, -infinity), bound(high, infinity)));
  }
  if (low) x = b.maximum(x, scalar_of(b, low));
  n.set_output(high ? b.minimum(x, scalar_of(b, high)) : x);
}

void is_infinite(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = widened(b, n.input(0));
  Var found = b.unary(UnaryOp::is_infinite, x);
  if (!n.boolean("detect_negative")) found = b.logical_and(found, b.less(0, x));
  if (!n.boolean("detect_positive")) found = b.logical_and(found, b.less(x, 0));
  n.set_output(found);
}

Var gelu(NodeLowering& n, Var x) {
  return n.b.unary(n.choice<UnaryOp>("approximate", {{"none", UnaryOp::gelu}, {"tanh", UnaryOp::gelu_tanh}}, "none"),
                   x);
}

// Sets the output to what `activate` makes of the first input, rounded once.
void set_activated(NodeLowering& n, Var (*activate)(NodeLowering&, Builder&, Var)) {
  n.set_output(n.b.convert(activate(n, n.b, widened(n.b, n.input(0))), n.b.dtype(n.input(0))));
}

Var celu(NodeLowering& n, Builder& b, Var x) {
  const double alpha = n.real("alpha");
  return b.select(b.less(x, 0), b.multiply(b.unary(UnaryOp::expm1, b.divide(x, alpha)), alpha), x);
}

Var selu(NodeLowering& n, Builder& b, Var x) {
  return b.multiply(b.unary(UnaryOp::elu, x, n.real("alpha")), n.real("gamma"));
}

Var shrink(NodeLowering& n, Builder& b, Var x) {
  if (is_integer(b.dtype(x))) x = b.convert(x, DType::float64);
  const double bias = n.real("bias");
  const double threshold = n.real("lambd");
  return b.select(b.less(x, -threshold), b.add(x, bias), b.select(b.less(threshold, x), b.subtract(x, bias), 0));
}

Var gated_gelu(NodeLowering& n, Builder& b, Var x) { return b.multiply(gelu(n, x), widened(b, n.input(1))); }

Var gated_swish(NodeLowering& n, Builder& b, Var x) {
  return b.multiply(b.unary(UnaryOp::swish, x, n.real("alpha")), widened(b, n.input(1)));
}

constexpr auto elementwise_operators = std::to_array<Rule>({
    {"Abs", unary<UnaryOp::abs>},
    {"Acos", unary<UnaryOp::acos>},
    {"Acosh", unary<UnaryOp::acosh>},
    {"Add", binary<BinaryOp::add>},
    {"And", binary<BinaryOp::logical_and>},
    {"Asin", unary<UnaryOp::asin>},
    {"Asinh", unary<UnaryOp::asinh>},
    {"Atan", unary<UnaryOp::atan>},
    {"Atanh", unary<UnaryOp::atanh>},
    {"BitShift", shift},
    {"BitwiseAnd", binary<BinaryOp::bitwise_and>},
    {"BitwiseNot", unary<UnaryOp::bitwise_not>},
    {"BitwiseOr", binary<BinaryOp::bitwise_or>},
    {"BitwiseXor", binary<BinaryOp::bitwise_xor>},
    {"Ceil", round<prim::Rounding::ceil>},
    {"Celu", [](NodeLowering& n) { set_activated(n, celu); }},
    {"Clip", clip},
    {"Cos", unary<UnaryOp::cos>},
    {"Cosh", unary<UnaryOp::cosh>},
    {"Div", binary<BinaryOp::divide>},
    {"Elu", unary_with_alpha<UnaryOp::elu>},
    {"Equal", binary<BinaryOp::equal>},
    {"Erf", unary<UnaryOp::erf>},
    {"Exp", unary<UnaryOp::exp>},
    {"Expm1", unary<UnaryOp::expm1>},
    {"Floor", round<prim::Rounding::floor>},
    {"GeGLU", [](NodeLowering& n) { set_activated(n, gated_gelu); }},
    {"Gelu", [](NodeLowering& n) { n.set_output(gelu(n, n.input(0))); }},
    {"Greater", binary<BinaryOp::greater>},
    {"GreaterOrEqual", binary<BinaryOp::greater_equal>},
    {"HardSigmoid",
     [](NodeLowering& n) {
       n.set_output(n.b.unary(UnaryOp::hard_sigmoid, n.input(0), n.real("alpha"), n.real("beta")));
     }},
    {"HardSwish", unary<UnaryOp::hard_swish>},
    {"IsInf", is_infinite},
    {"IsNaN", unary<UnaryOp::is_nan>},
    {"LeakyRelu", unary_with_alpha<UnaryOp::leaky_relu>},
    {"Less", binary<BinaryOp::less>},
    {"LessOrEqual", binary<BinaryOp::less_equal>},
    {"Log", unary<UnaryOp::log>},
    {"Log1p", unary<UnaryOp::log1p>},
    {"Max", [](NodeLowering& n) { set_rounded(n, folded(n, BinaryOp::maximum)); }},
    {"Mean", [](NodeLowering& n) { set_rounded(n, n.b.divide(folded(n, BinaryOp::add), n.input_count())); }},
    {"Min", [](NodeLowering& n) { set_rounded(n, folded(n, BinaryOp::minimum)); }},
    {"Mish", unary<UnaryOp::mish>},
    {"Mod",
     [](NodeLowering& n) { apply_binary(n, n.boolean("fmod") ? BinaryOp::remainder : BinaryOp::floor_remainder); }},
    {"Mul", binary<BinaryOp::multiply>},
    {"Neg", unary<UnaryOp::negate>},
    {"Not", unary<UnaryOp::logical_not>},
    {"Or", binary<BinaryOp::logical_or>},
    {"PRelu", binary<BinaryOp::prelu>},
    {"Pow", power},
    {"Reciprocal", unary<UnaryOp::reciprocal>},
    {"Relu", unary<UnaryOp::relu>},
    {"Round", round<prim::Rounding::half_even>},
    {"Selu", [](NodeLowering& n) { set_activated(n, selu); }},
    {"Shrink", [](NodeLowering& n) { set_activated(n, shrink); }},
    {"Sigmoid", unary<UnaryOp::sigmoid>},
    {"Sign", unary<UnaryOp::sign>},
    {"Sin", unary<UnaryOp::sin>},
    {"Sinh", unary<UnaryOp::sinh>},
    {"Softplus", unary<UnaryOp::softplus>},
    {"Softsign", unary<UnaryOp::softsign>},
    {"Sqrt", unary<UnaryOp::sqrt>},
    {"Sub", binary<BinaryOp::subtract>},
    {"Sum", [](NodeLowering& n) { set_rounded(n, folded(n, BinaryOp::add)); }},
    {"SwiGLU", [](NodeLowering& n) { set_activated(n, gated_swish); }},
    {"Swish", unary_with_alpha<UnaryOp::swish>},
    {"Tan", unary<UnaryOp::tan>},
    {"Tanh", unary<UnaryOp::tanh>},
    {"ThresholdedRelu",
     [](NodeLowering& n) { n.set_output(n.b.select(n.b.less(n.real("alpha"), n.input(0)), n.input(0), 0)); }},
    {"Where", [](NodeLowering& n) { n.set_output(n.b.select(n.input(0), n.input(1), n.input(2))); }},
    {"Xor", binary<BinaryOp::logical_xor>},
});

}  // namespace

Rules elementwise_rules() { return elementwise_operators; }

}  // namespace tl::onnx
