#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

Var last_class(Builder& b, Var scores) { return b.subtract(b.sizes_of(scores, {2}), 1); }

Var blank_of(NodeLowering& n, std::size_t input) {
  const Var given = n.optional_input(input);
  return given ? given : last_class(n.b, n.input(0));
}

// A sequence ends at its mask's first zero. Before the opsets, a zero marked its first step too.
void lower_ctc_greedy_decoder(NodeLowering& n) {
  Builder& b = n.b;
  const Var scores = b.transpose(n.input(0), {1, 0, 2});
  const std::int64_t skipped = opset_of(n) == 0 ? 1 : 0;
  const Var is_zero = b.convert(b.equal(b.slice(n.input(1), 0, skipped, slice_end), 0), DType::int64);
  const Var is_inside = b.convert(b.equal(b.emit(prim::CumulativeSum{.axis = 0}, {is_zero}), 0), DType::int64);
  const Var lengths = b.add(b.reduce(prim::ReduceOp::sum, is_inside, {0}, false), skipped);
  const Var classes =
      b.emit(prim::CtcGreedyDecode{n.boolean("ctc_merge_repeated", true)}, {scores, lengths, last_class(b, scores)});
  n.set_output(b.convert(unsqueeze(b, classes, {2, 3}), b.dtype(scores)));
}

void lower_ctc_greedy_decoder_with_lengths(NodeLowering& n) {
  const Vars decoded =
      n.b.emit_all(prim::CtcGreedyDecode{n.boolean("merge_repeated", true)}, {n.input(0), n.input(1), blank_of(n, 2)});
  n.set_outputs({n.b.convert(decoded[0], type_attribute(n, "classes_index_type", "i32")),
                 n.b.convert(decoded[1], type_attribute(n, "sequence_length_type", "i32"))});
}

void lower_ctc_loss(NodeLowering& n) {
  const prim::CtcLoss loss{.collapse_labels = n.boolean("preprocess_collapse_repeated", false),
                           .unique_labels = n.boolean("unique", false),
                           .merge_repeated = n.boolean("ctc_merge_repeated", true)};
  n.set_output(n.b.emit(loss, {n.input(0), n.input(1), n.input(2), n.input(3), blank_of(n, 4)}));
}

void lower_gather_tree(NodeLowering& n) { n.set_output(n.b.emit(prim::GatherTree{}, n.inputs())); }

void lower_bucketize(NodeLowering& n) {
  Builder& b = n.b;
  const DType data = b.dtype(n.input(0));
  const DType bounds = b.dtype(n.input(1));
  const DType shared = data == bounds ? data : is_integer(data) && is_integer(bounds) ? DType::int64 : DType::float64;
  const Var buckets = b.emit(prim::SearchSorted{.counts_equal = !n.boolean("with_right_bound", true)},
                             {b.convert(n.input(1), shared), b.convert(n.input(0), shared)});
  // The form from before opset3 has no output_type, and gives int32.
  n.set_output(b.convert(buckets, n.version() == "extension" ? DType::int32 : type_attribute(n, "output_type", "i64")));
}

void lower_unique(NodeLowering& n) {
  Builder& b = n.b;
  const Var axis = n.optional_input(1);
  const Var x = axis ? n.input(0) : b.reshape(n.input(0), {-1});
  const Vars found = b.emit_all(prim::Unique{axis ? b.axis(x, b.integer(axis)) : 0, n.boolean("sorted", true)}, {x});
  const DType index_type = type_attribute(n, "index_element_type", "i64");
  n.set_outputs({found[0], b.convert(found[1], index_type), b.convert(found[2], index_type),
                 b.convert(found[3], type_attribute(n, "count_element_type", "i64"))});
}

constexpr auto sequence_operators = std::to_array<Rule>({
    {"Bucketize", lower_bucketize},
    {"CTCGreedyDecoder", lower_ctc_greedy_decoder},
    {"CTCGreedyDecoderSeqLen", lower_ctc_greedy_decoder_with_lengths},
    {"CTCLoss", lower_ctc_loss},
    {"GatherTree", lower_gather_tree},
    {"Unique", lower_unique},
});

}  // namespace

Rules sequence_rules() { return sequence_operators; }

}  // namespace tl::openvino
