// Arithmetic, comparisons and activations.
#include <algorithm>
#include <array>
#include <cmath>

#include "formats/mslite/lower/operation.h"
#include "formats/mslite/release.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

using prim::BinaryOp;
using prim::Rounding;
using prim::UnaryOp;

Var fold(Operation& op, BinaryOp kind) {
  const Vars operands = op.inputs();
  Var result = operands[0];
  for (const Var operand : std::span(operands).subspan(1)) result = op.b.binary(kind, result, operand);
  return result;
}

template <UnaryOp kind>
Vars unary(Operation& op) {
  return {op.b.unary(kind, op.input(0))};
}

template <BinaryOp kind>
Vars binary(Operation& op) {
  if (op.input_count() != 2) fail_invalid("it has ", counted(op.input_count(), "input"), ", but needs 2");
  return {fold(op, kind)};
}

// Unlike comparisons, logical operators answer in the type of their operands.
template <Vars (*lower)(Operation&)>
Vars in_input_type(Operation& op) {
  return {op.b.convert(lower(op)[0], op.b.dtype(op.input(0)))};
}

template <Rounding rounding>
Vars rounded(Operation& op) {
  return {op.b.round(op.input(0), rounding)};
}

Var scaled_and_shifted(Operation& op, Var x) {
  const double scale = op.n.real("scale");
  const double shift = op.n.real("shift");
  if (scale != 1) x = op.b.multiply(x, scale);
  return shift != 0 ? op.b.add(x, shift) : x;
}

Vars lower_exp(Operation& op) {
  const Var exponent = scaled_and_shifted(op, op.input(0));
  const double base = op.n.real("base");
  return {op.b.unary(UnaryOp::exp, base == -1 ? exponent : op.b.multiply(exponent, std::log(base)))};
}

Vars lower_power(Operation& op) {
  const Var base = scaled_and_shifted(op, op.input(0));
  return {op.b.binary(BinaryOp::power, base, op.input_as(1, op.b.dtype(base)))};
}

Vars lower_eltwise(Operation& op) {
  return {
      fold(op, op.n.choice<BinaryOp>(
                   "mode", {{"PROD", BinaryOp::multiply}, {"SUM", BinaryOp::add}, {"MAXIMUM", BinaryOp::maximum}}))};
}

Vars lower_clip(Operation& op) {
  Builder& b = op.b;
  const double low = op.n.real("min");
  const double high = op.n.real("max");
  if (op.input_count() == 1) return {b.clamp(op.input(0), low, high)};
  const Var raised = b.maximum(op.input(0), op.input_as(1, b.dtype(op.input(0))));
  return {b.minimum(raised, op.input_count() > 2 ? Term(op.input_as(2, b.dtype(raised))) : Term(high))};
}

// It converts the stored numbers, also where they have scales.
Vars lower_cast(Operation& op) {
  const DType to = op.input_count() > 1 ? dtype_of(op.b.integer(op.input(1))) : op.n.stated_output_type().dtype;
  if (to == DType::unknown || to == DType::string) fail_unsupported("a cast to a type that holds no numbers");
  return {op.b.convert(op.n.input(0), to)};
}

Vars lower_prelu(Operation& op) {
  Builder& b = op.b;
  Var slope = b.reshape(op.input(1), {-1});
  if (op.n.boolean("channel_shared")) slope = b.slice(slope, 0, 0, 1);
  return {b.binary(BinaryOp::prelu, op.input(0), slope)};
}

Vars lower_glu(Operation& op) {
  const Vars halves = split_evenly(op.b, op.input(0), op.n.integer("axis"), 2);
  return {op.b.multiply(halves[0], op.b.unary(UnaryOp::sigmoid, halves[1]))};
}

// After the condition come all results for true, then all for false.
Vars lower_select(Operation& op) {
  Builder& b = op.b;
  const std::size_t count = op.n.output_count();
  if (op.input_count() != (2 * count) + 1) fail_invalid("it needs a condition and two inputs for each output");
  Vars results;
  for (std::size_t index = 1; index <= count; ++index) {
    const Var if_true = op.input(index);
    results.push_back(b.select(op.input_as(0, DType::boolean), if_true, op.input_as(index + count, b.dtype(if_true))));
  }
  return results;
}

Vars lower_where(Operation& op) {
  Builder& b = op.b;
  if (op.input_count() == 1) return {as_int32(b, b.transpose(b.emit(prim::NonZero{}, {op.input(0)}), {1, 0}))};
  const Vars choices = op.inputs(1);
  if (choices.size() != 2) fail_invalid("it has ", counted(op.input_count(), "input"), ", but needs 1 or 3");
  return {b.select(op.input_as(0, DType::boolean), choices[0], choices[1])};
}

Vars lower_activation(Operation& op) {
  // Converters store all of them, whichever function they belong to.
  op.n.ignore({"alpha", "min_val", "max_val", "approximate"});
  return {op.input(0)};
}

Vars lower_dropout(Operation& op) {
  op.n.ignore({"keep_prob"});
  return {op.input(0)};
}

Vars lower_assert(Operation& op) {
  op.n.ignore({"summarize"});
  op.b.require(op.input_as(0, DType::boolean), "the model's own assertion failed", ErrorKind::usage);
  return Vars(op.n.output_count(), op.input(0));
}

constexpr auto elementwise_operators = std::to_array<Rule>({
    {"Abs", unary<UnaryOp::abs>},
    {"Activation", lower_activation},
    {"AddFusion", binary<BinaryOp::add>},
    {"AddN", [](Operation& op) { return Vars{fold(op, BinaryOp::add)}; }},
    {"Assert", lower_assert},
    {"BiasAdd", binary<BinaryOp::add>},
    {"Cast", lower_cast},
    {"Ceil", rounded<Rounding::ceil>},
    {"Clip", lower_clip},
    {"Cos", unary<UnaryOp::cos>},
    {"Depend", [](Operation& op) { return Vars{op.input(0)}; }},
    {"DivFusion", binary<BinaryOp::divide>},
    {"Dropout", lower_dropout},
    {"Eltwise", lower_eltwise},
    {"Elu", [](Operation& op) { return Vars{op.b.unary(UnaryOp::elu, op.input(0), op.n.real("alpha"))}; }},
    {"Equal", binary<BinaryOp::equal>},
    {"Erf", unary<UnaryOp::erf>},
    {"ExpFusion", lower_exp},
    {"Floor", rounded<Rounding::floor>},
    {"FloorDiv", binary<BinaryOp::floor_divide>},
    {"FloorMod", binary<BinaryOp::floor_remainder>},
    {"GLU", lower_glu},
    {"Greater", binary<BinaryOp::greater>},
    {"GreaterEqual", binary<BinaryOp::greater_equal>},
    {"IsFinite", unary<UnaryOp::is_finite>},
    {"LeakyRelu",
     [](Operation& op) { return Vars{op.b.unary(UnaryOp::leaky_relu, op.input(0), op.n.real("negative_slope"))}; }},
    {"Less", binary<BinaryOp::less>},
    {"LessEqual", binary<BinaryOp::less_equal>},
    {"Log", unary<UnaryOp::log>},
    {"Log1p", unary<UnaryOp::log1p>},
    {"LogicalAnd", in_input_type<binary<BinaryOp::logical_and>>},
    {"LogicalNot", in_input_type<unary<UnaryOp::logical_not>>},
    {"LogicalOr", in_input_type<binary<BinaryOp::logical_or>>},
    {"Maximum", binary<BinaryOp::maximum>},
    {"Minimum", binary<BinaryOp::minimum>},
    {"Mod", binary<BinaryOp::remainder>},
    {"MulFusion", binary<BinaryOp::multiply>},
    {"Neg", unary<UnaryOp::negate>},
    {"NotEqual", binary<BinaryOp::not_equal>},
    {"PReLUFusion", lower_prelu},
    {"PowFusion", lower_power},
    {"RealDiv", binary<BinaryOp::divide>},
    {"Reciprocal", unary<UnaryOp::reciprocal>},
    {"Round", rounded<Rounding::half_even>},
    {"Rsqrt", unary<UnaryOp::rsqrt>},
    {"Select", lower_select},
    {"Sin", unary<UnaryOp::sin>},
    {"Sqrt", unary<UnaryOp::sqrt>},
    {"Square", [](Operation& op) { return Vars{op.b.multiply(op.input(0), op.input(0))}; }},
    {"SquaredDifference", binary<BinaryOp::squared_difference>},
    {"SubFusion", binary<BinaryOp::subtract>},
    {"Where", lower_where},
});

struct PlainActivation {
  std::string_view name;
  UnaryOp op;
};

constexpr auto plain_activations = std::to_array<PlainActivation>({
    {"ABS", UnaryOp::abs},
    {"HSWISH", UnaryOp::hard_swish},
    {"RELU", UnaryOp::relu},
    {"SIGMOID", UnaryOp::sigmoid},
    {"SIGN", UnaryOp::sign},
    {"SOFTPLUS", UnaryOp::softplus},
    {"SOFTSIGN", UnaryOp::softsign},
    {"SWISH", UnaryOp::swish},
    {"TANH", UnaryOp::tanh},
});

}  // namespace

Rules elementwise_rules() { return elementwise_operators; }

Var activate(NodeLowering& n, Var x) {
  constexpr double selu_alpha = 1.6732632423543772;
  constexpr double selu_scale = 1.0507009873554805;
  constexpr double fast_gelu_slope = 1.702;
  Builder& b = n.b;
  const std::string name = n.text("activation_type");
  const auto plain = std::ranges::find(plain_activations, name, &PlainActivation::name);
  if (plain != plain_activations.end()) return b.unary(plain->op, x);
  if (name == "NO_ACTIVATION" || name == "LINEAR") return x;
  if (name == "RELU6") return b.clamp(x, 0, 6);
  if (name == "HSIGMOID") return b.unary(UnaryOp::hard_sigmoid, x, 1.0 / 6, 0.5);
  if (name == "FAST_GELU") return b.unary(UnaryOp::swish, x, fast_gelu_slope);
  if (name == "SELU") return b.multiply(b.unary(UnaryOp::elu, x, selu_alpha), selu_scale);
  // A fused activation has no attributes to take the others' parameters from.
  if (n.has("alpha")) {
    if (name == "LEAKY_RELU") return b.unary(UnaryOp::leaky_relu, x, n.real("alpha"));
    if (name == "ELU") return b.unary(UnaryOp::elu, x, n.real("alpha"));
    if (name == "HARD_TANH") return b.clamp(x, n.real("min_val"), n.real("max_val"));
    if (name == "GELU") return b.unary(n.boolean("approximate") ? UnaryOp::gelu_tanh : UnaryOp::gelu, x);
  }
  n.refuse_value("activation_type", name);
}

}  // namespace tl::mslite
