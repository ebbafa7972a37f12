// Losses over scores [N, C, ...] and labels [N, ...].

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

void set_loss(NodeLowering& n, Var log_likelihoods) {
  Builder& b = n.b;
  Var labels = b.convert(n.input(1), DType::int64);
  const Var counts = n.has("ignore_index")
                         ? b.binary(prim::BinaryOp::not_equal, labels, b.index(n.integer("ignore_index")))
                         : b.full(DType::boolean, b.shape_of(labels), 1);
  labels = b.select(counts, labels, 0);
  const Var class_weights = widened(b, n.optional_input(2));
  const Var weights =
      b.select(counts, class_weights ? b.gather(class_weights, labels, 0) : b.scalar_like(log_likelihoods, 1), 0);
  const Var picked = b.emit(prim::GatherElements{.axis = 1}, {log_likelihoods, unsqueeze(b, labels, {1})});
  Var loss = b.select(counts, b.multiply(b.unary(prim::UnaryOp::negate, squeeze(b, picked, {1})), weights), 0);
  const auto total = [&](Var x) { return b.reduce(prim::ReduceOp::sum, x, axes_between(0, b.rank(x)), false); };
  if (n.choice<bool>("reduction", {{"none", false}, {"sum", true}, {"mean", true}})) loss = total(loss);
  if (equal_ignoring_case(n.text("reduction"), "mean")) loss = b.divide(loss, total(weights));
  n.set_output(b.convert(loss, b.dtype(n.input(0))));
}

void cross_entropy(NodeLowering& n) {
  const Var log_likelihoods = n.b.softmax(widened(n.b, n.input(0)), 1, true);
  set_loss(n, log_likelihoods);
  n.set_output(1, n.b.convert(log_likelihoods, n.b.dtype(n.input(0))));
}

constexpr auto loss_operators = std::to_array<Rule>({
    {"NegativeLogLikelihoodLoss", [](NodeLowering& n) { set_loss(n, widened(n.b, n.input(0))); }},
    {"SoftmaxCrossEntropyLoss", cross_entropy},
});

}  // namespace

Rules loss_rules() { return loss_operators; }

}  // namespace tl::onnx
