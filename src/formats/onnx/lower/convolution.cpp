// Convolutions. Images are [N, C, spatial...].
#include <algorithm>
#include <utility>

#include "formats/onnx/lower/rules.h"
#include "program/composite/deformable.h"
#include "program/window_geometry.h"

namespace tl::onnx {
namespace {

using prim::Integers;

void convolution(NodeLowering& n) { n.set_output(convolved(n, n.input(0), n.input(1), {n.optional_input(2)})); }

// Each list of the window gets an entry for every axis.
prim::Window filled_window(NodeLowering& n, std::size_t rank) {
  prim::Window window = window_of(n);
  for (Integers* list : {&window.strides, &window.dilations, &window.pads_before, &window.pads_after}) {
    if (list->empty()) list->resize(rank, list == &window.strides || list == &window.dilations ? 1 : 0);
    if (list->size() != rank) fail_invalid("a list of its window has ", list->size(), " entries for ", rank, " axes");
  }
  return window;
}

// An output shape or a `same` mode says how much is cropped in all. What is missing is added at the end.
prim::Window transposed_window(NodeLowering& n) {
  Builder& b = n.b;
  const Integers axes = axes_between(2, b.rank(n.input(1)));
  prim::Window window = filled_window(n, axes.size());
  const prim::Padding mode = std::exchange(window.padding, prim::Padding::stated);
  Integers extra = n.integers("output_padding");
  Integers wanted = n.integers("output_shape");
  if (wanted.size() == axes.size() + 2) wanted.erase(wanted.begin(), wanted.begin() + 2);
  if (extra.empty()) extra.resize(axes.size());
  if (extra.size() != axes.size() || (!wanted.empty() && wanted.size() != axes.size())) {
    fail_invalid("its output_padding or output_shape is not for ", axes.size(), " axes");
  }
  const auto less = [](std::int64_t left, std::int64_t right) {
    return checked_add(left, checked_multiply(right, -1));
  };
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!wanted.empty() || mode != prim::Padding::stated) {
      const std::int64_t span = checked_multiply(b.dim(n.input(1), axes[i]) - 1, window.dilations[i]);
      std::int64_t total = less(checked_add(checked_add(span, 1), extra[i]), window.strides[i]);
      if (!wanted.empty()) {
        total = checked_add(total, less(checked_multiply(b.dim(n.input(0), axes[i]), window.strides[i]), wanted[i]));
      }
      const std::int64_t cropped = std::max<std::int64_t>(total, 0);
      window.pads_before[i] = mode == prim::Padding::same_upper ? cropped / 2 : cropped - cropped / 2;
      window.pads_after[i] = total - window.pads_before[i];
    }
    window.pads_after[i] = less(window.pads_after[i], extra[i]);
  }
  return window;
}

// The weights are [C, O / groups, kernel...].
void transposed_convolution(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"kernel_shape"});
  const std::int64_t groups = n.integer("group");
  const Var stored = n.input(1);
  const Var grouped =
      b.reshape(stored, b.join_lists({{groups, -1}, b.sizes_of(stored, axes_between(1, b.rank(stored)))}));
  const Var weights = flatten(b, b.move_axis(grouped, 1, -1), 0, 1);
  const prim::ConvTranspose conv{.window = transposed_window(n), .groups = groups};
  n.set_output(b.to_channels_first(b.emit(conv, {b.to_channels_last(n.input(0)), weights, n.optional_input(2)})));
}

// Adds each tap of each block to its cell. Taps that lie in the pads go nowhere.
void columns_to_image(NodeLowering& n) {
  Builder& b = n.b;
  const Var columns = n.input(0);
  const Integers size = b.integers(n.input(1));
  const Integers block = b.integers(n.input(2));
  const std::int64_t rank = std::ssize(size);
  if (block.size() != size.size() || !is_static(size) || !is_static(block)) {
    fail_invalid("blocks of ", shape_text(block), " do not fit an image of ", shape_text(size));
  }
  Var cells = b.index(0);
  Var is_inside = b.scalar(DType::boolean, 1);
  std::int64_t position = 0;
  for (const WindowAxis& axis : window_geometry(window_of(n), size, block)) {
    Shape spread(2 * size.size(), 1);
    spread[static_cast<std::size_t>(position)] = axis.kernel;
    spread[static_cast<std::size_t>(rank + position++)] = axis.output;
    const Var places = b.reshape(tap_places(b, axis), spread);
    cells = b.add(b.multiply(cells, axis.input), places);
    is_inside = b.logical_and(is_inside, b.logical_and(b.less_equal(0, places), b.less(places, axis.input)));
  }
  const Var targets = b.reshape(b.select(is_inside, cells, -1), {-1});
  const Var batch = b.sizes_of(columns, {0});
  const Var taps = b.reshape(columns, b.join_lists({batch, {-1, b.dim(targets, 0)}}));
  const Var blank = b.full(b.dtype(columns), b.join_lists({b.sizes_of(taps, {0, 1}), {element_count(size)}}), 0);
  const prim::ScatterElements sum{.axis = 2, .op = prim::ScatterOp::add, .bad_index = prim::BadIndex::zero};
  const Var image = b.emit(sum, {blank, b.broadcast(targets, b.shape_of(taps)), taps});
  n.set_output(b.reshape(image, b.join_lists({batch, {-1}, size})));
}

void deformable_convolution(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"kernel_shape"});
  if (b.rank(n.input(0)) != 4) fail_unsupported("DeformConv is supported over two axes only");
  const Deformation deformation{.offsets = n.input(2),
                                .mask = n.optional_input(4),
                                .groups = n.integer("offset_group"),
                                .blends_with_zero = true};
  const Var result = deformable_convolve(b, n.input(0), n.input(1),
                                         {.window = window_of(n), .groups = n.integer("group")}, deformation);
  n.set_output(n.optional_input(3) ? b.add(result, along_axis(b, n.input(3), 1, 4)) : result);
}

// The state is the samples that the next call's first windows reach back to.
void causal_convolution(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Var weights = widened(b, n.input(1));
  const std::int64_t dilation = n.integer("dilation", 1);
  const std::int64_t history = checked_multiply(b.dim(weights, 2) - 1, dilation);
  const Var past =
      n.optional_input(3) ? n.input(3) : b.full(b.dtype(x), b.join_lists({b.sizes_of(x, {0, 1}), {history}}), 0);
  const Var samples = b.concat({past, x}, 2);
  n.set_output(1, b.slice(samples, {2}, b.sizes_of(x, {2}), {slice_end}, {1}));
  const bool has_swish = n.choice<bool>("activation", {{"none", false}, {"silu", true}, {"swish", true}});
  if (b.dims(x).back() == 0) return n.set_output(x);
  const prim::Conv conv{.window = {.dilations = {dilation}}, .groups = b.dim(weights, 0)};
  const Var sums =
      b.emit(conv, {b.to_channels_last(widened(b, samples)), b.to_channels_last(weights), n.optional_input(2)});
  n.set_output(b.to_channels_first(b.convert(has_swish ? b.unary(prim::UnaryOp::swish, sums) : sums, b.dtype(x))));
}

constexpr auto convolution_operators = std::to_array<Rule>({
    {"CausalConvWithState", causal_convolution},
    {"Col2Im", columns_to_image},
    {"Conv", convolution},
    {"ConvTranspose", transposed_convolution},
    {"DeformConv", deformable_convolution},
});

}  // namespace

Rules convolution_rules() { return convolution_operators; }

}  // namespace tl::onnx
