// Pooling. Images are [N, C, spatial...].
#include <algorithm>
#include <array>
#include <limits>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"
#include "program/window_geometry.h"

namespace tl::openvino {
namespace {

using prim::PoolOp;

// Under a `same` mode, OpenVINO still rounds up. That adds a window where the stride is wider than the kernel.
void state_same_pads(NodeLowering& n, prim::Pool& pool) {
  prim::Window& window = pool.window;
  if (window.padding == prim::Padding::stated || window.rounding != prim::WindowRounding::ceil) return;
  if (std::ranges::equal(window.strides, pool.kernel, std::less_equal())) return;
  Shape sizes;
  for (const std::int64_t axis : axes_between(2, n.b.rank(n.input(0)))) sizes.push_back(n.b.dim(n.input(0), axis));
  for (const WindowAxis& axis : window_geometry(window, sizes, pool.kernel)) {
    window.pads_before.push_back(axis.pad_before);
    window.pads_after.push_back(axis.pad_after);
  }
  window.padding = prim::Padding::stated;
}

bool may_miss_the_input(const prim::Pool& pool) {
  const prim::Window& window = pool.window;
  const auto at = [](const prim::Integers& list, std::size_t axis) { return axis < list.size() ? list[axis] : 0; };
  for (std::size_t axis = 0; axis < pool.kernel.size(); ++axis) {
    const std::int64_t overhang = window.rounding == prim::WindowRounding::floor ? 0 : at(window.strides, axis) - 1;
    const std::int64_t reach =
        std::max(at(window.pads_before, axis), checked_add(at(window.pads_after, axis), overhang));
    if (reach >= pool.kernel[axis] || at(window.dilations, axis) > 1) return true;
  }
  return false;
}

prim::Pool pool_of(NodeLowering& n, PoolOp op, std::int64_t first_dilated_opset) {
  using enum prim::WindowRounding;
  prim::Pool pool{.op = op, .kernel = n.integers("kernel"), .window = window_of(n)};
  pool.window.rounding =
      n.choice<prim::WindowRounding>("rounding_type", {{"floor", floor}, {"ceil", ceil}, {"ceil_torch", ceil_inside}});
  // Some writers add ones to the older opsets, where OpenVINO would pass over any other value in silence.
  const bool is_dilated = std::ranges::any_of(pool.window.dilations, [](std::int64_t step) { return step != 1; });
  if (is_dilated && opset_of(n) < first_dilated_opset)
    fail_unsupported(n.type(), " of ", n.version(), " has no dilations");
  state_same_pads(n, pool);
  return pool;
}

void average_pool(NodeLowering& n) {
  Builder& b = n.b;
  if (is_integer(b.dtype(n.input(0)))) fail_unsupported("AvgPool of integers is not supported");
  prim::Pool pool = pool_of(n, PoolOp::average, 16);
  const bool excludes_pads = n.boolean(n.has("exclude_pad") ? "exclude_pad" : "exclude-pad");
  // The specification is silent on the cells that rounding up adds. OpenVINO counts them if there is any pad.
  const auto is_pad = [](std::int64_t pad) { return pad != 0; };
  const bool has_pads = pool.window.padding != prim::Padding::stated ||
                        std::ranges::any_of(pool.window.pads_before, is_pad) ||
                        std::ranges::any_of(pool.window.pads_after, is_pad);
  pool.divisor = has_pads && !excludes_pads ? prim::PoolDivisor::kernel : prim::PoolDivisor::inside;
  n.set_output(b.to_channels_first(b.emit(pool, {b.to_channels_last(n.input(0))})));
}

// From places in each plane to places among all the elements from `axis` on.
Var flat_indices(Builder& b, Var x, Var in_plane, std::int64_t axis) {
  const std::int64_t rank = b.rank(x);
  const auto count = [&](std::int64_t first, std::int64_t end) {
    return b.reduce(prim::ReduceOp::product, b.sizes_of(x, axes_between(first, end)), {0}, false);
  };
  const Var planes = unsqueeze(b, b.reshape(b.iota(count(0, 2)), b.sizes_of(x, {0, 1})), axes_between(2, rank));
  const Var in_tensor = b.add(in_plane, b.multiply(planes, count(2, rank)));
  return b.binary(prim::BinaryOp::remainder, in_tensor, count(b.axis(x, axis), rank));
}

void max_pool(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"exclude-pad", "axis", "index_element_type"});
  prim::Pool pool = pool_of(n, PoolOp::max, 8);
  const Var image = b.to_channels_last(n.input(0));
  Var maxima = b.emit(pool, {image});
  // There OpenVINO gives the lowest finite number.
  if (b.dtype(maxima) == DType::float32 && may_miss_the_input(pool)) {
    maxima = b.maximum(maxima, std::numeric_limits<float>::lowest());
  }
  n.set_output(b.to_channels_first(maxima));
  if (n.output_count() < 2) return;
  // Few models read the indices. As an instruction of their own, they then cost nothing.
  pool.with_indices = true;
  const Var in_plane = b.to_channels_first(b.emit_all(pool, {image})[1]);
  n.set_output(1, b.convert(flat_indices(b, n.input(0), in_plane, n.integer("axis", 0)),
                            type_attribute(n, "index_element_type", "i64")));
}

template <PoolOp op>
void adaptive(NodeLowering& n) {
  Builder& b = n.b;
  const Vars results = adaptive_pool(b, b.to_channels_last(n.input(0)), op, b.integers(n.input(1)));
  n.set_output(b.to_channels_first(results[0]));
  if (op == PoolOp::max)
    n.set_output(1, b.convert(b.to_channels_first(results[1]), type_attribute(n, "index_element_type")));
}

constexpr auto pooling_operators = std::to_array<Rule>({
    {"AdaptiveAvgPool", adaptive<PoolOp::average>},
    {"AdaptiveMaxPool", adaptive<PoolOp::max>},
    {"AvgPool", average_pool},
    {"MaxPool", max_pool},
});

}  // namespace

Rules pooling_rules() { return pooling_operators; }

}  // namespace tl::openvino
