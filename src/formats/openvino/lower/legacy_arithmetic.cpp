// The elementwise, normalising and matrix layers of IR 2 to 7.
#include <array>

#include "formats/openvino/lower/legacy.h"
#include "formats/openvino/lower/operands.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::openvino {
namespace {

using prim::BinaryOp;
using prim::UnaryOp;

void activation(NodeLowering& n) {
  const auto op = n.choice<UnaryOp>(
      "type", {{"sigmoid", UnaryOp::sigmoid}, {"tanh", UnaryOp::tanh}, {"elu", UnaryOp::elu}, {"exp", UnaryOp::exp}});
  n.set_output(n.b.unary(op, n.input(0), op == UnaryOp::elu ? n.real("alpha", 1) : 1));
}

void relu(NodeLowering& n) {
  const double slope = n.real("negative_slope");
  n.set_output(slope == 0 ? n.b.unary(UnaryOp::relu, n.input(0)) : n.b.unary(UnaryOp::leaky_relu, n.input(0), slope));
}

void old_prelu(NodeLowering& n) {
  // How Caffe would have chosen the slopes before training.
  n.ignore({"filler_type", "filler_value", "min", "max", "mean", "std", "sparse", "variance_norm"});
  const Var x = n.input(0);
  const Var slopes = n.b.reshape(n.input("weights"), {-1});
  n.set_output(n.b.binary(BinaryOp::prelu, x,
                          per_channel(n.b, n.boolean("channel_shared") ? n.b.slice(slopes, 0, 0, 1) : slopes, x)));
}

void eltwise(NodeLowering& n) {
  using enum BinaryOp;
  const auto op = n.choice<BinaryOp>("operation", {{"sum", add},
                                                   {"sub", subtract},
                                                   {"mul", multiply},
                                                   {"prod", multiply},
                                                   {"div", divide},
                                                   {"max", maximum},
                                                   {"min", minimum},
                                                   {"squared_diff", squared_difference},
                                                   {"pow", power}});
  Vars terms = n.inputs();
  const std::vector<double> factors = op == add ? n.reals("coeff") : std::vector<double>{};
  if (terms.empty() || (!factors.empty() && factors.size() != terms.size())) {
    fail_invalid("it has ", counted(terms.size(), "input"), " and ", counted(factors.size(), "coefficient"));
  }
  if (n.has("coeff") && n.reals("coeff") != factors) fail_unsupported("only a sum has coefficients");
  for (std::size_t i = 0; i < factors.size(); ++i) terms[i] = n.b.multiply(terms[i], factors[i]);
  Var result = terms.front();
  for (const Var term : std::span(terms).subspan(1)) result = n.b.binary(op, result, term);
  n.set_output(result);
}

void power(NodeLowering& n) {
  const Var base = n.b.add(n.b.multiply(n.input(0), n.real("scale")), n.real("shift"));
  n.set_output(n.real("power") == 1 ? base : n.b.binary(BinaryOp::power, base, n.real("power")));
}

void scale_shift(NodeLowering& n) {
  const Var x = n.input(0);
  const Var weights = n.optional_input("weights");
  // With `broadcast` there is one weight for all channels, which the weights' size tells as well.
  n.ignore({"broadcast"});
  n.set_output(plus_biases(n, weights ? n.b.multiply(x, per_channel(n.b, weights, x)) : x));
}

// Caffe's LRN across channels.
void norm(NodeLowering& n) {
  n.choice<bool>("region", {{"across", true}});
  require_neutral(n, "bias", 1);
  const std::int64_t size = n.integer(n.has("local_size") ? "local_size" : "local-size");
  if (size < 1 || size % 2 == 0) n.refuse_value("local-size", concat(size));
  const double alpha = n.real("alpha") / static_cast<double>(size);
  n.set_output(
      local_response_normalize(n.b, n.input(0), {{1}, size / 2, size / 2, n.real("k"), alpha, n.real("beta")}));
}

void normalize(NodeLowering& n) {
  const Var x = n.input(0);
  n.ignore({"channel_shared"});
  n.choice<bool>("eps_mode", {{"add", true}}, "add");
  const prim::Integers axes = axes_between(1, n.boolean("across_spatial") ? n.b.rank(x) : 2);
  const Var unit = l2_normalize(n.b, x, axes, n.real("eps"), EpsilonMode::inside_root);
  n.set_output(n.b.multiply(unit, per_channel(n.b, n.input("weights"), x)));
}

// A sequence [batch, steps, features] keeps its steps; any other input is flattened after the batch.
void fully_connected(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"quantization_level"});
  const Var x = n.input(0);
  const Var weights = b.reshape(n.input("weights"), {n.integer("out-size"), -1});
  const bool is_sequence = b.rank(x) == 3 && b.dim(x, 2) == b.dim(weights, 1);
  n.set_output(plus_biases(n, matmul(b, is_sequence ? x : flatten_to_matrix(b, x, 1), weights, false, true), -1));
}

void gemm(NodeLowering& n) {
  Builder& b = n.b;
  const Var product = b.multiply(matmul(b, n.input(0), n.input(1), n.boolean("transpose_a"), n.boolean("transpose_b")),
                                 n.real("alpha"));
  const double beta = n.real("beta");
  n.set_output(n.optional_input(2) ? b.add(product, b.multiply(n.input(2), beta)) : product);
}

constexpr auto legacy_arithmetic_operators = std::to_array<Rule>({
    {"Activation", activation},
    {"Eltwise", eltwise},
    {"FullyConnected", fully_connected},
    {"Gemm", gemm},
    {"Norm", norm},
    {"Normalize", normalize},
    {"PRelu", old_prelu},
    {"Power", power},
    {"Quantize", [](NodeLowering& n) { lower_as(n, elementwise_rules(), "FakeQuantize"); }},
    {"ReLU6", [](NodeLowering& n) { n.set_output(n.b.clamp(n.input(0), 0, n.real("n"))); }},
    {"Relu", relu},
    {"ScaleShift", scale_shift},
});

}  // namespace

Rules legacy_arithmetic_rules() { return legacy_arithmetic_operators; }

}  // namespace tl::openvino
