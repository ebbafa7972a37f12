// Pooling. Images are [N, C, spatial...].
#include <algorithm>

#include "formats/onnx/lower/rules.h"
#include "program/window_geometry.h"

namespace tl::onnx {
namespace {

using prim::Integers;
using prim::PoolOp;
using prim::ReduceOp;

Var pooled(Builder& b, const prim::Pool& pool, Var x) {
  return b.to_channels_first(b.emit(pool, {b.to_channels_last(x)}));
}

Var product_of_sizes(Builder& b, Var x, std::int64_t first, std::int64_t end) {
  return b.reduce(ReduceOp::product, b.sizes_of(x, axes_between(first, end)), {0}, false);
}

// A place in a plane, counted with the first spatial axis fastest.
Var column_major(Builder& b, Var x, Var row_major) {
  Var place = b.index(0);
  for (std::int64_t axis = b.rank(x) - 1; axis >= 2; --axis) {
    const Var size = size_of(b, x, axis);
    place = b.add(b.multiply(place, size), b.binary(prim::BinaryOp::remainder, row_major, size));
    row_major = b.divide(row_major, size);
  }
  return place;
}

// Its indices count through the whole tensor.
void max_pool(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  prim::Pool pool = pool_of(n, PoolOp::max);
  const bool is_column_major = n.boolean("storage_order", false);
  n.set_output(pooled(b, pool, x));
  if (n.output_count() < 2) return;
  pool.with_indices = true;
  const Var in_plane = b.to_channels_first(b.emit_all(pool, {b.to_channels_last(x)})[1]);
  const Var planes = b.reshape(b.iota(product_of_sizes(b, x, 0, 2)), b.sizes_of(x, {0, 1}));
  const Var starts = b.multiply(unsqueeze(b, planes, axes_between(2, b.rank(x))), product_of_sizes(b, x, 2, b.rank(x)));
  n.set_output(1, b.add(is_column_major ? column_major(b, x, in_plane) : in_plane, starts));
}

void max_unpool(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Shape dims = b.static_shape(x);
  if (dims.size() < 3) fail_invalid("the shape ", shape_text(dims), " has no spatial axis");
  Shape inferred{dims[0], dims[1]};
  for (const WindowAxis& axis :
       transposed_window_geometry(window_of(n), Dims(dims).subspan(2), n.integers("kernel_shape"))) {
    inferred.push_back(axis.output);
  }
  const Var shape = n.optional_input(2) ? n.input(2) : b.list(inferred);
  const Var blank = b.reshape(b.full(b.dtype(x), shape, 0), {-1});
  n.set_output(
      b.reshape(b.emit(prim::ScatterElements{}, {blank, b.reshape(n.input(1), {-1}), b.reshape(x, {-1})}), shape));
}

Var over_planes(Builder& b, ReduceOp op, Var x) {
  return b.to_channels_first(b.reduce(op, b.to_channels_last(x), axes_between(1, b.rank(x) - 1), true));
}

template <bool is_global>
void norm_pool(NodeLowering& n) {
  Builder& b = n.b;
  const double order = n.real("p");
  const Var powers = b.binary(prim::BinaryOp::power, b.unary(prim::UnaryOp::abs, widened(b, n.input(0))), order);
  const Var sums = is_global ? over_planes(b, ReduceOp::sum, powers) : pooled(b, pool_of(n, PoolOp::sum), powers);
  n.set_output(b.convert(b.binary(prim::BinaryOp::power, sums, 1 / order), b.dtype(n.input(0))));
}

constexpr auto pooling_operators = std::to_array<Rule>({
    {"AveragePool", [](NodeLowering& n) { n.set_output(pooled(n.b, pool_of(n, PoolOp::average), n.input(0))); }},
    {"GlobalAveragePool", [](NodeLowering& n) { n.set_output(over_planes(n.b, ReduceOp::mean, n.input(0))); }},
    {"GlobalLpPool", norm_pool<true>},
    {"GlobalMaxPool", [](NodeLowering& n) { n.set_output(over_planes(n.b, ReduceOp::max, n.input(0))); }},
    {"LpPool", norm_pool<false>},
    {"MaxPool", max_pool},
    {"MaxUnpool", max_unpool},
});

}  // namespace

Rules pooling_rules() { return pooling_operators; }

}  // namespace tl::onnx
