// Operators that read or write elements by their indices.

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::ScatterOp;

std::int64_t axis_of(NodeLowering& n) { return n.b.axis(n.input(0), n.integer("axis")); }

// A mean is that of the updates of an element, and of what it held.
template <class Scatter>
void scatter(NodeLowering& n, Scatter primitive) {
  using enum ScatterOp;
  Builder& b = n.b;
  primitive.op = n.choice<ScatterOp>(
      "reduction",
      {{"none", replace}, {"add", add}, {"mean", add}, {"mul", multiply}, {"min", minimum}, {"max", maximum}}, "none");
  const Var result = b.emit(primitive, {n.input(0), n.input(1), n.input(2)});
  if (n.text("reduction", "none") != "mean") return n.set_output(result);
  const auto ones_like = [&](Var x) { return b.full(DType::int64, b.shape_of(x), 1); };
  const Var counts = b.emit(primitive, {ones_like(result), n.input(1), ones_like(n.input(2))});
  const auto division = is_integer(b.dtype(result)) ? prim::BinaryOp::floor_divide : prim::BinaryOp::divide;
  n.set_output(b.binary(division, result, b.convert(counts, b.dtype(result))));
}

void scatter_elements(NodeLowering& n) { scatter(n, prim::ScatterElements{.axis = axis_of(n)}); }

void scatter_into_cache(NodeLowering& n) {
  Builder& b = n.b;
  const Var cache = n.input(0);
  const Var update = n.input(1);
  const std::int64_t axis = axis_of(n);
  Var places = along_axis(b, b.iota(size_of(b, update, axis)), axis, b.rank(cache));
  if (const Var first = n.optional_input(2)) places = b.add(places, along_axis(b, b.list(first), 0, b.rank(cache)));
  if (n.choice<bool>("mode", {{"linear", false}, {"circular", true}})) {
    places = b.binary(prim::BinaryOp::floor_remainder, places, size_of(b, cache, axis));
  }
  n.set_output(b.emit(prim::ScatterElements{.axis = axis}, {cache, b.broadcast(places, b.shape_of(update)), update}));
}

// Without an axis, the input counts as flat.
std::pair<Var, std::int64_t> slices_of(NodeLowering& n) {
  if (n.has("axis")) return {n.input(0), axis_of(n)};
  return {n.b.reshape(n.input(0), {-1}), 0};
}

void compress(NodeLowering& n) {
  Builder& b = n.b;
  const auto [x, axis] = slices_of(n);
  const Var wanted = b.slice(n.input(1), {0}, {0}, b.sizes_of(x, {axis}), {1});
  n.set_output(b.gather(x, b.gather(b.emit(prim::NonZero{}, {wanted}), b.index(0), 0), axis));
}

void unique(NodeLowering& n) {
  const auto [x, axis] = slices_of(n);
  n.set_outputs(n.b.emit_all(prim::Unique{.axis = axis, .sorted = n.boolean("sorted")}, {x}));
}

void mark_indices(NodeLowering& n) {
  Builder& b = n.b;
  const Var depth = scalar_of(b, b.convert(n.input(1), DType::int64));
  Var indices = b.convert(n.input(0), DType::int64);
  if (opset_of(n) >= 11) indices = b.select(b.less(indices, 0), b.add(indices, depth), indices);
  const auto value = [&](std::int64_t index) { return b.gather(n.input(2), b.index(index), 0); };
  n.set_output(one_hot(b, indices, depth, value(1), value(0), n.integer("axis")));
}

void reverse_sequences(NodeLowering& n) {
  n.set_output(reverse_sequence(n.b, n.input(0), n.input(1), n.integer("batch_axis"), n.integer("time_axis")));
}

constexpr auto indexing_operators = std::to_array<Rule>({
    {"Compress", compress},
    {"Gather", [](NodeLowering& n) { n.set_output(n.b.gather(n.input(0), n.input(1), n.integer("axis"))); }},
    {"GatherElements",
     [](NodeLowering& n) { n.set_output(n.b.emit(prim::GatherElements{.axis = axis_of(n)}, n.inputs())); }},
    {"GatherND",
     [](NodeLowering& n) {
       n.set_output(n.b.emit(prim::GatherNd{.batch_rank = n.integer("batch_dims", 0)}, n.inputs()));
     }},
    {"NonZero", [](NodeLowering& n) { n.set_output(n.b.emit(prim::NonZero{}, {n.input(0)})); }},
    {"OneHot", mark_indices},
    {"ReverseSequence", reverse_sequences},
    {"Scatter", scatter_elements},
    {"ScatterElements", scatter_elements},
    {"ScatterND", [](NodeLowering& n) { scatter(n, prim::ScatterNd{}); }},
    {"TensorScatter", scatter_into_cache},
    {"Unique", unique},
});

}  // namespace

Rules indexing_rules() { return indexing_operators; }

}  // namespace tl::onnx
