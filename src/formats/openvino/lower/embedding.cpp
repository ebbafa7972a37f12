// Rows of a table, combined in bags or segments.
#include <array>
#include <limits>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

// The table's rows at the indices, each times its weight.
Var weighted_rows(NodeLowering& n, std::size_t weights_input) {
  Builder& b = n.b;
  const Var rows = b.gather(n.input(0), n.input(1), 0);
  const Var weights = n.optional_input(weights_input);
  return weights ? b.multiply(rows, unsqueeze(b, weights, axes_between(b.rank(weights), b.rank(rows)))) : rows;
}

bool averages(NodeLowering& n) { return n.choice<bool>("reduction", {{"mean", true}, {"sum", false}}, "sum"); }

struct Segments {
  Var results;
  Var sizes;  // Of the same rank, to broadcast.
};

// Rows whose segment is not in 0..count-1 are left out.
Segments combine_segments(Builder& b, Var rows, Var segment_ids, Var count, prim::ScatterOp op, double initial) {
  const Var places = unsqueeze(b, segment_ids, {1});
  const DType dtype = b.dtype(rows);
  const prim::Integers row_axes = axes_between(1, b.rank(rows));
  const Var start = b.full(dtype, b.join_lists({count, b.sizes_of(rows, row_axes)}), initial);
  const Var sizes = b.emit(prim::ScatterNd{prim::ScatterOp::add, prim::BadIndex::zero},
                           {b.full(DType::int64, count, 0), places, b.full(DType::int64, b.shape_of(segment_ids), 1)});
  return {b.emit(prim::ScatterNd{op, prim::BadIndex::zero}, {start, places, rows}), unsqueeze(b, sizes, row_axes)};
}

// An empty bag takes the default row; with none, or an index of -1, it stays zero.
void sum_segments(NodeLowering& n, Var segment_ids, Var count, std::size_t default_input) {
  Builder& b = n.b;
  auto [sums, sizes] =
      combine_segments(b, weighted_rows(n, default_input + 1), segment_ids, count, prim::ScatterOp::add, 0);
  if (averages(n)) sums = b.divide(sums, b.convert(b.maximum(sizes, 1), b.dtype(sums)));
  if (n.optional_input(default_input)) {
    const Var row =
        b.emit(prim::Gather{.bad_index = prim::BadIndex::zero}, {n.input(0), scalar_input(n, default_input)});
    sums = b.select(b.equal(sizes, 0), row, sums);
  }
  n.set_output(sums);
}

void packed_bags(NodeLowering& n) {
  n.set_output(n.b.reduce(averages(n) ? prim::ReduceOp::mean : prim::ReduceOp::sum, weighted_rows(n, 2), {1}, false));
}

void offset_bags(NodeLowering& n) {
  Builder& b = n.b;
  const Var offsets = b.list(n.input(2));
  const Var started = b.emit(prim::SearchSorted{.counts_equal = true}, {offsets, b.iota(b.shape_of(n.input(1)))});
  sum_segments(n, b.subtract(started, 1), b.shape_of(offsets), 3);
}

void segment_sums(NodeLowering& n) { sum_segments(n, n.input(2), n.b.list(n.input(3)), 4); }

void segment_max(NodeLowering& n) {
  Builder& b = n.b;
  const Var ids = b.list(n.input(1));
  const Var count = n.optional_input(2) ? b.list(n.input(2)) : b.add(b.reduce(prim::ReduceOp::max, ids, {0}, true), 1);
  const DType dtype = b.dtype(n.input(0));
  const double lowest = is_real(dtype) ? std::numeric_limits<float>::lowest() : static_cast<double>(lowest_of(dtype));
  const auto [largest, sizes] = combine_segments(b, n.input(0), ids, count, prim::ScatterOp::maximum, lowest);
  const bool fills_zero = n.choice<bool>("fill_mode", {{"zero", true}, {"lowest", false}});
  n.set_output(fills_zero ? b.select(b.equal(sizes, 0), 0, largest) : largest);
}

constexpr auto embedding_operators = std::to_array<Rule>({
    {"EmbeddingBagOffsets", offset_bags},
    {"EmbeddingBagOffsetsSum", offset_bags},
    {"EmbeddingBagPacked", packed_bags},
    {"EmbeddingBagPackedSum", packed_bags},
    {"EmbeddingSegmentsSum", segment_sums},
    {"SegmentMax", segment_max},
});

}  // namespace

Rules embedding_rules() { return embedding_operators; }

}  // namespace tl::openvino
