// Convolutions. Images are [N, C, spatial...].
#include <algorithm>
#include <array>
#include <utility>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/deformable.h"
#include "program/window_geometry.h"

namespace tl::openvino {
namespace {

Var convolve(Builder& b, const Primitive& primitive, Var x, Var weights) {
  return b.convert(b.to_channels_first(b.emit(primitive, {b.to_channels_last(x), weights})), b.dtype(x));
}

prim::Window forward_window(NodeLowering& n) {
  // The Model Optimizer wrote these zeros on every convolution.
  if (std::ranges::any_of(n.integers("output_padding"), [](std::int64_t pad) { return pad != 0; })) {
    fail_unsupported("output_padding has no meaning on ", n.type());
  }
  return window_of(n);
}

Shape spatial_dims(const Builder& b, Var x, std::int64_t first) {
  const Shape dims = b.static_shape(x);
  if (std::ssize(dims) <= first) fail_invalid("an operand of shape ", shape_text(dims), " has no spatial axis");
  return {dims.begin() + static_cast<std::ptrdiff_t>(first), dims.end()};
}

void convolution(NodeLowering& n) {
  n.set_output(convolve(n.b, prim::Conv{.window = forward_window(n)}, n.input(0), n.b.to_channels_last(n.input(1))));
}

void group_convolution(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Conv conv{.window = forward_window(n), .groups = b.dim(n.input(1), 0)};
  n.set_output(convolve(b, conv, n.input(0), b.to_channels_last(flatten(b, n.input(1), 0, 1))));
}

// `weights` is [O, kernel..., C / groups]. Only a requested output shape gives the `same` modes any pads.
prim::Window transposed_window(NodeLowering& n, Var weights) {
  Builder& b = n.b;
  prim::Window window = window_of(n);
  const prim::Padding mode = std::exchange(window.padding, prim::Padding::stated);
  const auto rank = static_cast<std::size_t>(std::max<std::int64_t>(b.rank(weights) - 2, 0));
  prim::Integers extra = n.integers("output_padding");
  for (prim::Integers* list : {&window.pads_before, &window.pads_after, &extra}) {
    if (list->empty()) list->resize(rank);
    if (list->size() != rank) fail_invalid("it has ", list->size(), " pads for ", rank, " spatial axes");
  }
  if (!n.optional_input(2)) {
    for (std::size_t i = 0; i < rank; ++i)
      window.pads_after[i] = checked_add(window.pads_after[i], checked_multiply(extra[i], -1));
    return window;
  }

  const prim::Integers wanted = b.integers(n.input(2));
  if (wanted.size() != rank) fail_invalid("the output shape has ", wanted.size(), " sizes for ", rank, " spatial axes");
  Shape input;
  Shape kernel;
  for (const std::int64_t axis : axes_between(0, std::ssize(wanted))) {
    input.push_back(b.dim(n.input(0), axis + 2));
    kernel.push_back(b.dim(weights, axis + 1));
  }
  const auto uncropped =
      transposed_window_geometry({.strides = window.strides, .dilations = window.dilations}, input, kernel);
  for (std::size_t i = 0; i < rank; ++i) {
    const std::int64_t surplus = checked_add(uncropped[i].output, checked_multiply(wanted[i], -1));
    const std::int64_t total = std::max<std::int64_t>(checked_add(surplus, extra[i]), 0);
    if (mode != prim::Padding::stated)
      window.pads_before[i] = mode == prim::Padding::same_lower ? total / 2 : total - total / 2;
    window.pads_after[i] = checked_add(surplus, checked_multiply(window.pads_before[i], -1));
  }
  return window;
}

void transposed_convolution(NodeLowering& n) {
  const Var weights = n.b.move_axis(n.input(1), 0, -1);
  n.set_output(convolve(n.b, prim::ConvTranspose{.window = transposed_window(n, weights)}, n.input(0), weights));
}

void transposed_group_convolution(NodeLowering& n) {
  Builder& b = n.b;
  const Var weights = flatten(b, b.move_axis(n.input(1), 1, -1), 0, 1);
  const prim::ConvTranspose conv{.window = transposed_window(n, weights), .groups = b.dim(n.input(1), 0)};
  n.set_output(convolve(b, conv, n.input(0), weights));
}

// A bit of 1 is +1 and a bit of 0 is -1; the pads hold pad_value as it is.
void binary_convolution(NodeLowering& n) {
  Builder& b = n.b;
  n.choice<bool>("mode", {{"xnor-popcount", true}});
  const DType dtype = is_real(b.dtype(n.input(0))) ? b.dtype(n.input(0)) : DType::float32;
  const auto signs = [&](Var bits) { return b.select(b.less(0, b.convert(bits, dtype)), b.scalar(dtype, 1), -1); };
  const prim::Window window = window_of(n);
  prim::Integers before{0, 0};
  prim::Integers after{0, 0};
  for (const WindowAxis& axis :
       window_geometry(window, spatial_dims(b, n.input(0), 2), spatial_dims(b, n.input(1), 2))) {
    before.push_back(axis.pad_before);
    after.push_back(axis.pad_after);
  }
  const Var padded =
      b.pad(signs(n.input(0)), before, after, prim::PadMode::constant, b.scalar(dtype, n.real("pad_value")));
  const prim::Conv conv{.window = {.strides = window.strides, .dilations = window.dilations}};
  Var filters = signs(n.input(1));
  // OpenVINO's kernel reads each byte from its low bit. An old blob is decoded so, but a u1 Const from the high bit.
  if (opset_of(n) > 0) {
    const Shape shape = b.static_shape(filters);
    if (element_count(shape) % 8 != 0) fail_unsupported("filters that do not fill whole bytes are not supported");
    filters = b.reshape(reverse(b, b.reshape(filters, {-1, 8}), {1}), shape);
  }
  n.set_output(convolve(b, conv, padded, b.to_channels_last(filters)));
}

void extract_patches(NodeLowering& n) {
  Builder& b = n.b;
  prim::Window window = window_of(n);
  window.dilations = n.integers("rates", 2);
  const auto axes = window_geometry(window, spatial_dims(b, n.input(0), 2), n.integers("sizes", 2));
  const auto take = [&](Var x, std::int64_t axis, const WindowAxis& geometry) {
    return b.emit(prim::Gather{.axis = axis, .bad_index = prim::BadIndex::zero}, {x, tap_places(b, geometry)});
  };
  // [N, C, kernel rows, rows, kernel columns, columns]
  const Var patches = take(take(n.input(0), 3, axes[1]), 2, axes[0]);
  n.set_output(flatten(b, b.transpose(patches, {0, 2, 4, 1, 3, 5}), 1, 3));
}

// The transpose of taking patches: a convolution whose filters put each tap back in its place.
void columns_to_image(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Integers size = b.integers(n.input(1));
  const prim::Integers kernel = b.integers(n.input(2));
  if (size.size() != 2) fail_invalid("the output size must have two entries");
  prim::Window window = window_of(n);
  const auto axes = window_geometry(window, size, kernel);
  const std::int64_t taps = element_count(kernel);
  const Var blocks = b.reshape(n.input(0), {-1, taps, axes[0].output, axes[1].output});
  const auto covered = transposed_window_geometry(window, Shape{axes[0].output, axes[1].output}, kernel);
  window.pads_after = {axes[0].pad_after + covered[0].output - size[0],
                       axes[1].pad_after + covered[1].output - size[1]};
  const Var places = b.iota(b.index(taps));
  const Var identity = b.convert(b.equal(unsqueeze(b, places, {1}), places), b.dtype(blocks));
  const Var planes =
      convolve(b, prim::ConvTranspose{.window = window}, blocks, b.reshape(identity, {1, kernel[0], kernel[1], taps}));
  const Var batch = b.sizes_of(n.input(0), axes_between(0, b.rank(n.input(0)) - 2));
  n.set_output(b.reshape(planes, b.join_lists({batch, {-1}, size})));
}

void deformable_convolution(NodeLowering& n) {
  const Deformation deformation{.offsets = n.input(1),
                                .mask = n.optional_input(3),
                                .groups = n.integer("deformable_group"),
                                .blends_with_zero = n.boolean("bilinear_interpolation_pad", false)};
  n.set_output(deformable_convolve(n.b, n.input(0), n.input(2), {.window = window_of(n), .groups = n.integer("group")},
                                   deformation));
}

constexpr auto convolution_operators = std::to_array<Rule>({
    {"BinaryConvolution", binary_convolution},
    {"Col2Im", columns_to_image},
    {"Convolution", convolution},
    {"ConvolutionBackpropData", transposed_convolution},
    {"DeformableConvolution", deformable_convolution},
    {"ExtractImagePatches", extract_patches},
    {"GroupConvolution", group_convolution},
    {"GroupConvolutionBackpropData", transposed_group_convolution},
});

}  // namespace

Rules convolution_rules() { return convolution_operators; }

}  // namespace tl::openvino
