// The operators of the old schema that MSL2 has no primitive for, or none with their operands.
#include <array>

#include "formats/mslite/lower/operation.h"

namespace tl::mslite {
namespace {

template <prim::UnaryOp kind>
Vars function(Operation& op) {
  return {op.b.unary(kind, op.input(0))};
}

Vars lower_exclusive_or(Operation& op) {
  const Var differs = op.b.binary(prim::BinaryOp::logical_xor, op.input(0), op.input(1));
  return {op.b.convert(differs, op.b.dtype(op.input(0)))};
}

// As ONNX's, it takes any number of inputs.
Vars lower_min(Operation& op) {
  Var least;
  for (const Var x : op.inputs()) least = least ? op.b.minimum(least, x) : x;
  return {least};
}

Vars lower_scatter(Operation& op) {
  const Var updates = op.input(2);
  return {op.b.emit(prim::ScatterNd{}, {op.b.full(op.b.dtype(updates), op.list_input(0), 0), op.input(1), updates})};
}

// The factors are for all four axes, channels last. Only the sizes that they give count.
Vars lower_upsample(Operation& op) {
  Builder& b = op.b;
  const std::vector<double> stated = op.n.reals("scales");
  const Var factors = op.input_count() > 1 ? op.input_as(1, DType::float32)
                                           : b.constant(Tensor::of_reals(DType::float32, {std::ssize(stated)}, stated));
  const Var current = b.convert(b.sizes_of(op.input(0), {1, 2}), DType::float32);
  const Var sizes = b.convert(b.multiply(current, b.slice(b.reshape(factors, {4}), 0, 1, 3)), DType::int64);
  using enum prim::ResizeMode;
  const prim::Resize resize{
      .axes = {1, 2},
      .mode = op.n.choice<prim::ResizeMode>("mode", {{"nearest", nearest}, {"linear", linear}}, "nearest"),
      .coordinates = prim::Coordinates::asymmetric,
      .nearest = prim::Rounding::floor};
  return {b.emit(resize, {op.input(0), sizes})};
}

constexpr auto retired_operators = std::to_array<Rule>({
    {"Asin", function<prim::UnaryOp::asin>},
    {"Atan", function<prim::UnaryOp::atan>},
    {"LogicalXor", lower_exclusive_or},
    {"Min", lower_min},
    {"ScatterND", lower_scatter},
    {"Tan", function<prim::UnaryOp::tan>},
    {"Upsample", lower_upsample},
});

}  // namespace

Rules retired_rules() { return retired_operators; }

}  // namespace tl::mslite
