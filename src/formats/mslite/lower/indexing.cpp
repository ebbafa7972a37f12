// Primitives that read or write at indices, or compute them.
#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::mslite {
namespace {

using prim::ScatterOp;

Vars lower_gather(Operation& op) {
  const Var indices = is_integer(op.b.dtype(op.n.input(1))) ? op.n.input(1) : op.input_as(1, DType::int32);
  return {op.b.gather(op.input(0), indices, op.b.integer(op.input(2)))};
}

Vars lower_gather_elements(Operation& op) {
  const Var x = op.input(0);
  return {op.b.emit(prim::GatherElements{.axis = op.b.axis(x, op.b.integer(op.input(1)))}, {x, op.input(2)})};
}

Vars lower_embedding_lookup(Operation& op) {
  Builder& b = op.b;
  Vars tables{op.input(0)};
  for (std::size_t index = 1; index + 1 < op.input_count(); ++index) tables.push_back(op.input(index));
  const Var indices = op.input(tables.size());
  const Var rows = b.gather(b.concat(tables, 0), indices, 0);
  const double limit = op.n.real("max_norm");
  if (limit <= 0) return {rows};
  const prim::Integers axes = axes_between(b.rank(indices), b.rank(rows));
  return {b.multiply(l2_normalize(b, rows, axes, limit * limit, EpsilonMode::floor), limit)};
}

Vars scatter(Operation& op, ScatterOp kind) {
  return {op.b.emit(prim::ScatterNd{.op = kind}, {op.input(0), op.input(1), op.input(2)})};
}

Vars lower_scatter_into_zeros(Operation& op) {
  const Var zeros = op.b.full(op.b.dtype(op.input(1)), op.list_input(2), 0);
  return {op.b.emit(prim::ScatterNd{}, {zeros, op.input(0), op.input(1)})};
}

Vars lower_scatter_elements(Operation& op) {
  const Var x = op.input(0);
  return {op.b.emit(prim::ScatterElements{.axis = op.b.axis(x, op.n.integer("axis"))}, {x, op.input(1), op.input(2)})};
}

Vars lower_invert_permutation(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  return {b.emit(prim::ScatterElements{.op = ScatterOp::replace_once},
                 {x, x, b.convert(b.iota(b.shape_of(x)), b.dtype(x))})};
}

// With three inputs it is ONNX's: the last holds off and on, and negative indices count from the end.
Vars lower_one_hot(Operation& op) {
  Builder& b = op.b;
  const Var indices = op.input_as(0, DType::int64);
  const Var depth = b.reshape(op.list_input(1), prim::Integers{});
  const std::int64_t axis = op.n.integer("axis");
  if (op.input_count() > 3) return {one_hot(b, indices, depth, op.input(2), op.input(3), axis)};
  const Var values = b.reshape(op.input(2), {2});
  const Var wrapped = b.select(b.less(indices, 0), b.add(indices, depth), indices);
  return {one_hot(b, wrapped, depth, b.slice(values, 0, 1, 2), b.slice(values, 0, 0, 1), axis)};
}

Vars lower_unique(Operation& op) {
  const Vars found = op.b.emit_all(prim::Unique{.sorted = false}, {op.b.reshape(op.input(0), {-1})});
  return {found[0], as_int32(op.b, found[2])};
}

Vars keep_triangle(Operation& op, prim::BinaryOp side) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const Var diagonals = b.subtract(b.iota(b.sizes_of(x, {-1})), unsqueeze(b, b.iota(b.sizes_of(x, {-2})), {1}));
  const Var limit = op.input_count() > 1 ? op.list_input(1) : b.index(0);
  return {b.select(b.binary(side, diagonals, limit), x, 0)};
}

constexpr auto indexing_operators = std::to_array<Rule>({
    {"EmbeddingLookupFusion", lower_embedding_lookup},
    {"Gather", lower_gather},
    {"GatherD", lower_gather_elements},
    {"GatherNd", [](Operation& op) { return Vars{op.b.emit(prim::GatherNd{}, {op.input(0), op.input(1)})}; }},
    {"InvertPermutation", lower_invert_permutation},
    {"NonZero", [](Operation& op) { return Vars{as_int32(op.b, op.b.emit(prim::NonZero{}, {op.input(0)}))}; }},
    {"OneHot", lower_one_hot},
    {"ScatterElements", lower_scatter_elements},
    {"ScatterNd", lower_scatter_into_zeros},
    {"ScatterNdUpdate", [](Operation& op) { return scatter(op, ScatterOp::replace); }},
    {"TensorScatterAdd", [](Operation& op) { return scatter(op, ScatterOp::add); }},
    {"Tril", [](Operation& op) { return keep_triangle(op, prim::BinaryOp::less_equal); }},
    {"Triu", [](Operation& op) { return keep_triangle(op, prim::BinaryOp::greater_equal); }},
    {"Unique", lower_unique},
});

}  // namespace

Rules indexing_rules() { return indexing_operators; }

}  // namespace tl::mslite
