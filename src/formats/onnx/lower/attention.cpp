// Attention and rotary embeddings. Heads are [batch, heads, sequence, size], or joined as [batch, sequence, all].

#include "formats/onnx/lower/rules.h"
#include "program/composite/layers.h"

namespace tl::onnx {
namespace {

using prim::UnaryOp;

Var split_heads(NodeLowering& n, Var x, std::string_view count) {
  Builder& b = n.b;
  n.ignore({count});
  if (b.rank(x) == 4) return x;
  return b.move_axis(b.reshape(x, b.join_lists({b.sizes_of(x, {0, 1}), {n.integer(count), -1}})), 2, 1);
}

// In the form of the node's first input.
Var joined_heads(NodeLowering& n, Var x) {
  Builder& b = n.b;
  x = b.convert(x, b.dtype(n.input(0)));
  return b.rank(n.input(0)) == 4 ? x : flatten(b, b.move_axis(x, 1, 2), 2, 3);
}

// What is added to the scores [batch, heads, queries, keys]: the mask, and minus infinity for keys out of a query's
// sight.
Var bias_of(NodeLowering& n, Var scores) {
  Builder& b = n.b;
  const Var keys = size_of(b, scores, 3);
  const Var queries = size_of(b, scores, 2);
  Var bias = b.scalar_like(scores, 0);
  const auto require = [&](Var is_seen) { bias = b.select(is_seen, bias, -infinity); };
  if (const Var mask = n.optional_input(3)) {
    bias = b.dtype(mask) == DType::boolean ? b.select(mask, bias, -infinity) : b.convert(mask, b.dtype(scores));
    const prim::Integers none(static_cast<std::size_t>(std::max<std::int64_t>(b.rank(mask) - 1, 0)));
    const Var missing = b.subtract(keys, b.sizes_of(mask, {-1}));
    bias = b.pad(bias, b.join_lists({none, {0}}), b.join_lists({none, missing}), prim::PadMode::constant,
                 b.scalar_like(scores, -infinity));
  }
  // Where the first query lies among the keys.
  Var offset = n.optional_input(4) ? size_of(b, n.input(4), 2) : b.index(0);
  if (const Var lengths = n.optional_input(6)) {
    const Var ends = b.reshape(lengths, {-1, 1, 1, 1});
    offset = b.subtract(ends, queries);
    require(b.less(b.iota(keys), ends));
  }
  const Var behind = b.subtract(b.add(unsqueeze(b, b.iota(queries), {1}), offset), b.iota(keys));
  if (n.boolean("is_causal")) require(b.less_equal(0, behind));
  if (const std::int64_t left = n.integer("left_window_size", -1); left >= 0)
    require(b.less_equal(behind, b.index(left)));
  if (const std::int64_t right = n.integer("right_window_size", -1); right >= 0)
    require(b.less_equal(b.index(-right), behind));
  return bias;
}

void attention(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"softmax_precision"});
  const Var queries = widened(b, split_heads(n, n.input(0), "q_num_heads"));
  // Keys or values: after those of the past, and with each head once for each head of queries that shares it.
  const auto remembered = [&](std::size_t index) {
    Var x = split_heads(n, n.input(index), "kv_num_heads");
    if (const Var past = n.optional_input(index + 3)) x = b.concat({past, x}, 2);
    n.set_output(index, x);
    const std::int64_t sharing = b.dim(queries, 1) / std::max<std::int64_t>(b.dim(x, 1), 1);
    return b.convert(repeated_along(b, x, 1, size_of(b, queries, 1), sharing), b.dtype(queries));
  };
  const Var scale = n.has("scale") ? b.scalar_like(queries, n.real("scale"))
                                   : b.unary(UnaryOp::rsqrt, b.convert(size_of(b, queries, 3), b.dtype(queries)));
  const Var products = b.multiply(matmul(b, queries, remembered(1), false, true), scale);
  const double cap = n.real("softcap");
  const Var capped = cap > 0 ? b.multiply(b.unary(UnaryOp::tanh, b.divide(products, cap)), cap) : products;
  const Var bias = bias_of(n, capped);
  const Var scores = b.add(capped, bias);
  // A query that sees no key gives zeros.
  const Var is_blind = b.equal(b.reduce(prim::ReduceOp::max, b.broadcast(bias, {1}), {-1}, true), -infinity);
  const Var shares = b.select(is_blind, 0, b.softmax(scores, 3));
  n.set_output(joined_heads(n, matmul(b, shares, remembered(2))));
  const std::array stages{products, capped, scores, shares};
  const std::int64_t stage = n.integer("qk_matmul_output_mode");
  if (stage < 0 || stage >= std::ssize(stages)) n.refuse_value("qk_matmul_output_mode", concat(stage));
  n.set_output(3, b.convert(stages[static_cast<std::size_t>(stage)], b.dtype(n.input(0))));
}

// The two halves of a pair are neighbours, or lie half of the rotated part apart.
void rotary_embedding(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = widened(b, split_heads(n, n.input(0), "num_heads"));
  const std::int64_t stated = n.integer("rotary_embedding_dim");
  const std::int64_t size = stated > 0 ? stated : b.dim(x, 3);
  const auto table = [&](std::size_t index) {
    const Var rows = n.optional_input(3) ? b.gather(n.input(index), n.input(3), 0) : n.input(index);
    return unsqueeze(b, widened(b, b.slice(rows, -1, 0, size / 2)), {1});
  };
  const Var cosines = table(1);
  const Var sines = table(2);
  const bool is_interleaved = n.boolean("interleaved");
  const Var first = is_interleaved ? b.slice(x, 3, 0, size, 2) : b.slice(x, 3, 0, size / 2);
  const Var second = is_interleaved ? b.slice(x, 3, 1, size, 2) : b.slice(x, 3, size / 2, size);
  const Var real = b.subtract(b.multiply(cosines, first), b.multiply(sines, second));
  const Var imaginary = b.add(b.multiply(sines, first), b.multiply(cosines, second));
  const Var rotated = flatten(b, stack(b, {real, imaginary}, is_interleaved ? 4 : 3), 3, 4);
  n.set_output(joined_heads(n, b.concat({rotated, b.slice(x, 3, size, slice_end)}, 3)));
}

constexpr auto attention_operators =
    std::to_array<Rule>({{"Attention", attention}, {"RotaryEmbedding", rotary_embedding}});

}  // namespace

Rules attention_rules() { return attention_operators; }

}  // namespace tl::onnx
