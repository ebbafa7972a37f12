// Fixed point, elementwise operators, activations, reductions and matrices.
#include <array>
#include <cmath>

#include "formats/xmodel/lower/rules.h"
#include "formats/xmodel/tensors.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::xmodel {
namespace {

using prim::BinaryOp;
using prim::ReduceOp;
using prim::Rounding;
using prim::UnaryOp;

double step_of(NodeLowering& n) {
  constexpr std::int64_t widest = 126;  // Of a float32's exponent.
  const std::int64_t fix_point = n.integer("fix_point");
  if (fix_point < -widest || fix_point > widest) n.refuse_value("fix_point", concat(fix_point));
  return std::ldexp(1.0, -static_cast<int>(fix_point));
}

// The input as a whole number of steps, still in floats.
Var steps_of(NodeLowering& n) {
  const std::int64_t bits = n.integer("bit_width");
  if (bits < 1 || bits > 32) n.refuse_value("bit_width", concat(bits));
  const double count = std::ldexp(1.0, static_cast<int>(bits));
  const double lowest = n.boolean("if_signed") ? -count / 2 : 0;
  const auto rounding = n.choice<Rounding>(
      "round_mode",
      {{"DPU_ROUND", Rounding::half_up}, {"STD_ROUND", Rounding::half_away}, {"PY3_ROUND", Rounding::half_even}});
  const Var scaled = n.b.multiply(n.b.convert(n.input("input"), DType::float32), 1 / step_of(n));
  return n.b.clamp(n.b.round(scaled, rounding), lowest, lowest + count - 1);
}

Var lower_fix(NodeLowering& n) { return n.b.multiply(steps_of(n), step_of(n)); }

Var lower_float_to_fix(NodeLowering& n) {
  const Var steps = steps_of(n);
  const DType dtype = dtype_spelled(concat(n.boolean("if_signed") ? "XINT" : "XUINT", n.integer("bit_width")));
  if (dtype == DType::unknown) n.refuse_value("bit_width", concat(n.integer("bit_width")));
  return n.b.convert(steps, dtype);
}

Var lower_fix_to_float(NodeLowering& n) {
  n.ignore({"bit_width", "if_signed", "round_mode"});
  return n.b.multiply(n.b.convert(n.input("input"), DType::float32), step_of(n));
}

Var lower_cast(NodeLowering& n) {
  const std::string name = n.text("data_type");
  if (dtype_spelled(name) == DType::unknown) n.refuse_value("data_type", name);
  return n.b.convert(n.input("input"), dtype_spelled(name));
}

// PyTorch's exporter leaves whole-number constants as integers beside float tensors.
template <BinaryOp op>
Var lower_binary(NodeLowering& n) {
  const Vars inputs = n.inputs("input");
  if (inputs.size() < 2) fail_invalid("it has ", counted(inputs.size(), "input"), ", but needs two or more");
  DType dtype = n.b.dtype(inputs.front());
  for (const Var x : inputs) {
    if (!is_real(dtype) && is_real(n.b.dtype(x))) dtype = n.b.dtype(x);
  }
  Var result = n.b.convert(inputs.front(), dtype);
  for (const Var x : std::span(inputs).subspan(1)) result = n.b.binary(op, result, n.b.convert(x, dtype));
  return result;
}

template <UnaryOp op>
Var lower_unary(NodeLowering& n) {
  return n.b.unary(op, n.input("input"));
}

template <UnaryOp op>
Var lower_with_alpha(NodeLowering& n) {
  return n.b.unary(op, n.input("input"), n.real("alpha"));
}

Var lower_celu(NodeLowering& n) {
  const double alpha = n.real("alpha");
  if (alpha <= 0) n.refuse_value("alpha", concat(alpha));
  return n.b.multiply(n.b.unary(UnaryOp::elu, n.b.divide(n.input("input"), alpha)), alpha);
}

Var lower_selu(NodeLowering& n) {
  constexpr double alpha = 1.6732632423543772;
  constexpr double scale = 1.0507009873554805;
  return n.b.multiply(n.b.unary(UnaryOp::elu, n.input("input"), alpha), scale);
}

// PyTorch's quantiser adds the approximation in quotes of its own.
Var lower_gelu(NodeLowering& n) {
  const auto op =
      n.choice<UnaryOp>("approximate", {{"'none'", UnaryOp::gelu}, {"'tanh'", UnaryOp::gelu_tanh}}, "'none'");
  return n.b.unary(op, n.input("input"));
}

Var lower_prelu(NodeLowering& n) {
  n.ignore({"num_parameters"});
  return n.b.binary(BinaryOp::prelu, n.input("input"), n.input("weight"));
}

Var plus_bias(NodeLowering& n, Var x, std::int64_t axis = -1) {
  const Var bias = n.optional_input("bias");
  return bias ? n.b.add(x, along_axis(n.b, n.b.reshape(bias, {-1}), axis, n.b.rank(x))) : x;
}

Var lower_scale(NodeLowering& n) {
  const Var x = n.input("input");
  const std::int64_t axis = n.integer("axis", -1);
  return plus_bias(n, n.b.multiply(x, along_axis(n.b, n.input("scale"), axis, n.b.rank(x))), axis);
}

Var lower_batch_norm(NodeLowering& n) {
  return batch_normalize(n.b, n.input("input"), n.input("gamma"), n.input("beta"), n.input("moving_mean"),
                         n.input("moving_var"), n.real("epsilon"), n.integer("axis"));
}

Var normalized_in_groups(NodeLowering& n, std::int64_t groups) {
  Builder& b = n.b;
  n.ignore({"affine", "num_channels", "num_features"});
  const Var x = n.input("input");
  const std::int64_t channels = b.dim(x, -1);
  if (groups < 1 || channels % groups != 0)
    fail_invalid(counted(channels, "channel"), " cannot make ", groups, " groups");
  const Var grouped = b.reshape(x, {b.dim(x, 0), -1, groups, channels / groups});
  const Var standard = b.reshape(standardize(b, grouped, {1, 3}, n.real("eps")), b.shape_of(x));
  const Var weight = n.optional_input("weight");
  return plus_bias(n, weight ? b.multiply(standard, b.reshape(weight, {-1})) : standard);
}

Var lower_l2_normalize(NodeLowering& n) {
  const prim::Integers axes = n.integers("axis");
  if (axes.empty()) fail_unsupported("XIR does not say what it does without an axis");
  return l2_normalize(n.b, n.input("input"), axes, n.real("epsilon"), EpsilonMode::floor);
}

Var lower_matmul(NodeLowering& n) {
  const Vars inputs = n.inputs("input");
  if (inputs.size() != 2) fail_invalid("it has ", counted(inputs.size(), "input"), ", but needs two");
  return plus_bias(n, matmul(n.b, inputs[0], inputs[1], n.boolean("transpose_a"), n.boolean("transpose_b")));
}

Var lower_inner_product(NodeLowering& n) {
  const Var rows = flatten(n.b, n.input("input"), n.integer("axis"), -1);
  const Var weights = n.b.reshape(n.input("weights"), {-1, n.b.dim(rows, -1)});
  return plus_bias(n, matmul(n.b, rows, weights, false, true));
}

template <ReduceOp op>
Var lower_reduction(NodeLowering& n) {
  return n.b.reduce(op, n.input("input"), n.integers("axis"), n.boolean("keep_dims"));
}

// The positions have the input's type, as everything in XIR does that is not told otherwise.
Var lower_argmax(NodeLowering& n) {
  const Var x = n.input("input");
  const std::int64_t axis = n.b.axis(x, n.integer("axis"));
  const DType stated = n.stated_output_type().dtype;
  const Var positions = unsqueeze(n.b, n.b.emit(prim::ArgReduce{.axis = axis}, {x}), {axis});
  return n.b.convert(positions, stated == DType::unknown ? n.b.dtype(x) : stated);
}

constexpr auto arithmetic_operators = std::to_array<Rule>({
    {"fix", lower_fix},
    {"float2fix", lower_float_to_fix},
    {"fix2float", lower_fix_to_float},
    {"cast", lower_cast},
    {"add", lower_binary<BinaryOp::add>},
    {"sub", lower_binary<BinaryOp::subtract>},
    {"mul", lower_binary<BinaryOp::multiply>},
    {"div", lower_binary<BinaryOp::divide>},
    {"min", lower_binary<BinaryOp::minimum>},
    {"max", lower_binary<BinaryOp::maximum>},
    {"exp", lower_unary<UnaryOp::exp>},
    {"neg", lower_unary<UnaryOp::negate>},
    {"relu", lower_unary<UnaryOp::relu>},
    {"gelu", lower_gelu},
    {"mish", lower_unary<UnaryOp::mish>},
    {"sigmoid", lower_unary<UnaryOp::sigmoid>},
    {"swish", lower_unary<UnaryOp::swish>},
    {"tanh", lower_unary<UnaryOp::tanh>},
    {"hard-swish", lower_unary<UnaryOp::hard_swish>},
    {"leaky-relu", lower_with_alpha<UnaryOp::leaky_relu>},
    {"elu", lower_with_alpha<UnaryOp::elu>},
    {"celu", lower_celu},
    {"selu", lower_selu},
    {"relu6", [](NodeLowering& n) { return n.b.clamp(n.input("input"), 0, 6); }},
    {"hard-tanh", [](NodeLowering& n) { return n.b.clamp(n.input("input"), -1, 1); }},
    {"hard-sigmoid", [](NodeLowering& n) { return n.b.divide(n.b.clamp(n.b.add(n.input("input"), 3), 0, 6), 6); }},
    {"prelu", lower_prelu},
    {"softmax", [](NodeLowering& n) { return n.b.softmax(n.input("input"), n.integer("axis")); }},
    {"scale", lower_scale},
    {"batchnorm", lower_batch_norm},
    {"instancenorm", [](NodeLowering& n) { return normalized_in_groups(n, n.b.dim(n.input("input"), -1)); }},
    {"groupnorm", [](NodeLowering& n) { return normalized_in_groups(n, n.integer("num_groups")); }},
    {"l2_normalize", lower_l2_normalize},
    {"matmul", lower_matmul},
    {"inner-product", lower_inner_product},
    {"reduction_mean", lower_reduction<ReduceOp::mean>},
    {"reduction_product", lower_reduction<ReduceOp::product>},
    {"reduction_sum", lower_reduction<ReduceOp::sum>},
    {"reduction_max", lower_reduction<ReduceOp::max>},
    {"argmax", lower_argmax},
});

}  // namespace

std::span<const Rule> arithmetic_rules() { return arithmetic_operators; }

}  // namespace tl::xmodel
