// Operators that read or write at indices, or compute them.
#include <array>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/scatter.h"

namespace tl::tflite {
namespace {

constexpr auto strict = prim::BadIndex::unpredictable;

void gather(NodeLowering& n) {
  Builder& b = n.b;
  const std::int64_t batch_rank = n.integer("batch_dims");
  const prim::Gather form{b.axis(n.input(0), n.integer("axis")),
                          batch_rank < 0 ? batch_rank + b.rank(n.input(1)) : batch_rank, strict};
  n.set_output(b.emit(form, {n.input(0), n.input(1)}));
}

void embedding_lookup(NodeLowering& n) {
  Builder& b = n.b;
  const Var ids = n.input(0);
  b.require(b.less_equal(0, ids), "an id is negative");
  const bool dequantizes = is_real(n.stated_output_type().dtype) && !is_real(b.dtype(n.input(1)));
  n.set_output(as_stated(n, dequantizes ? real_rows(n, 1, ids) : b.gather(n.input(1), ids, 0)));
}

void hashtable_lookup(NodeLowering& n) {
  Builder& b = n.b;
  const Var wanted = n.input(0);
  const Var keys = n.input(1);
  const Var places = b.minimum(b.emit(prim::SearchSorted{}, {keys, wanted}), b.dim(keys, 0) - 1);
  const Var is_found = b.equal(b.gather(keys, places, 0), wanted);
  const Var rows =
      b.emit(prim::Gather{.bad_index = prim::BadIndex::zero}, {n.input(2), b.select(is_found, places, -1)});
  n.set_outputs({rows, as_stated(n, is_found, 1)});
}

void scatter(NodeLowering& n) {
  Builder& b = n.b;
  const Var zeros = b.full(b.dtype(n.input(1)), list_input(n, 2), 0);
  const auto op = b.dtype(zeros) == DType::boolean ? prim::ScatterOp::maximum : prim::ScatterOp::add;
  n.set_output(b.emit(prim::ScatterNd{op, strict}, {zeros, n.input(0), n.input(1)}));
}

void densify_values(NodeLowering& n) {
  n.ignore({"validate_indices"});
  n.set_output(sparse_to_dense(n.b, n.input(0), list_input(n, 1), n.input(2), n.input(3)));
}

void make_one_hot(NodeLowering& n) {
  n.set_output(one_hot(n.b, n.input(0), n.input(1), n.input(2), n.input(3), n.integer("axis")));
}

void unique(NodeLowering& n) {
  n.ignore({"idx_out_type"});
  const Vars found = n.b.emit_all(prim::Unique{.sorted = false}, {n.input(0)});
  n.set_outputs({found[0], as_stated(n, found[2], 1)});
}

// `diagonal` has an entry for each of the first rows.
Var with_diagonal(Builder& b, Term others, Var diagonal, Var rows, Var columns) {
  const Var row_numbers = b.iota(rows);
  const Var entries =
      b.emit(prim::Gather{.axis = b.axis(diagonal, -1), .bad_index = prim::BadIndex::zero}, {diagonal, row_numbers});
  return b.select(b.equal(unsqueeze(b, row_numbers, {1}), b.iota(columns)), unsqueeze(b, entries, {-1}), others);
}

void matrix_diagonal(NodeLowering& n) {
  const Var size = n.b.sizes_of(n.input(0), {-1});
  n.set_output(with_diagonal(n.b, 0, n.input(0), size, size));
}

void set_matrix_diagonal(NodeLowering& n) {
  const Var x = n.input(0);
  n.set_output(with_diagonal(n.b, x, n.input(1), n.b.sizes_of(x, {-2}), n.b.sizes_of(x, {-1})));
}

constexpr auto indexing_operators = std::to_array<Rule>({
    {"EMBEDDING_LOOKUP", embedding_lookup},
    {"GATHER", gather},
    {"GATHER_ND",
     [](NodeLowering& n) { n.set_output(n.b.emit(prim::GatherNd{.bad_index = strict}, {n.input(0), n.input(1)})); }},
    {"HASHTABLE_LOOKUP", hashtable_lookup},
    {"MATRIX_DIAG", matrix_diagonal},
    {"MATRIX_SET_DIAG", set_matrix_diagonal},
    {"ONE_HOT", make_one_hot},
    {"SCATTER_ND", scatter},
    {"SPARSE_TO_DENSE", densify_values},
    {"UNIQUE", unique},
    {"WHERE", [](NodeLowering& n) { n.set_output(n.b.transpose(n.b.emit(prim::NonZero{}, {n.input(0)}), {1, 0})); }},
});

}  // namespace

Rules indexing_rules() { return indexing_operators; }

}  // namespace tl::tflite
