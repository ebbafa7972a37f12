// Convolutions, matrix products, pools, resizing and Fourier transforms.
#include <array>
#include <bit>

#include "formats/tosa/lower/operands.h"
#include "program/composite/arrange.h"

namespace tl::tosa {
namespace {

using prim::BinaryOp;
using prim::Overflow;

// Pads come in pairs: before and after each axis.
prim::Window window_of(prim::Integers strides, const prim::Integers& pads) {
  require_at_least(strides, 1, "stride");
  prim::Window window{.strides = std::move(strides), .rounding = prim::WindowRounding::exact};
  for (std::size_t at = 0; at < pads.size(); ++at)
    (at % 2 == 0 ? window.pads_before : window.pads_after).push_back(pads[at]);
  return window;
}

// Sums are kept in float32 or in full, which is at least as exact as any acc_type.
Vars convolution_operands(NodeLowering& n, Var x, Var weights) {
  n.ignore({"acc_type", "local_bound"});
  return {x, weights, input_of_rank(n, 2, 1), product_zero_point(n, 3, "input_zp", n.b.dtype(x)),
          product_zero_point(n, 4, "weight_zp", n.b.dtype(weights))};
}

Var convolve(NodeLowering& n, Var x, Var weights, prim::Window window, std::int64_t groups) {
  return n.b.emit(prim::Conv{.window = std::move(window),
                             .groups = groups,
                             .result = result_dtype(n),
                             .overflow = Overflow::unpredictable},
                  convolution_operands(n, x, weights));
}

prim::Window dilated_window(NodeLowering& n, std::size_t axes) {
  const prim::Integers pads = n.integers("pad", 2 * axes);
  require_at_least(pads, 0, "pad");
  prim::Window window = window_of(n.integers("stride", axes), pads);
  window.dilations = n.integers("dilation", axes);
  require_at_least(window.dilations, 1, "dilation");
  return window;
}

template <std::size_t axes>
void convolution(NodeLowering& n) {
  n.set_output(convolve(n, input_of_rank(n, 0, axes + 2), input_of_rank(n, 1, axes + 2), dilated_window(n, axes), 1));
}

void lower_depthwise(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = input_of_rank(n, 0, 4);
  const Var stored = input_of_rank(n, 1, 4);
  const Shape dims = b.static_shape(stored);  // KH, KW, C, M
  require_same_size(b.dim(x, 3), dims[2], "the channels of input and weight");
  const Var weights = b.transpose(b.reshape(stored, {dims[0], dims[1], -1, 1}), {2, 0, 1, 3});
  n.set_output(convolve(n, x, weights, dilated_window(n, 2), dims[2]));
}

void lower_fully_connected(NodeLowering& n) {
  Builder& b = n.b;
  const Var y =
      convolve(n, unsqueeze(b, input_of_rank(n, 0, 2), {1, 2}), unsqueeze(b, input_of_rank(n, 1, 2), {1, 2}), {}, 1);
  n.set_output(squeeze(b, y, {1, 2}));
}

void lower_transpose_conv(NodeLowering& n) {
  // The last files of 0.100 dropped this field, which moved the zero points to other slots.
  if (n.version() == "0.100" && !n.has("output_shape")) fail_unsupported("TRANSPOSE_CONV2D as written in April 2024");
  n.ignore({"output_shape"});
  const Var weights = input_of_rank(n, 1, 4);
  prim::Integers crops = n.integers("out_pad", 4);
  for (std::size_t at = 0; at < crops.size(); ++at) {
    crops[at] = -crops[at];
    const std::int64_t kernel = n.b.dim(weights, at < 2 ? 1 : 2);
    if (kernel != unknown_dim && crops[at] >= kernel)
      fail_invalid("an out_pad of ", -crops[at], " crops a whole kernel of ", kernel);
  }
  const prim::ConvTranspose conv{.window = window_of(n.integers("stride", 2), crops),
                                 .result = result_dtype(n),
                                 .overflow = Overflow::unpredictable};
  n.set_output(n.b.emit(conv, convolution_operands(n, input_of_rank(n, 0, 4), weights)));
}

void lower_matmul(NodeLowering& n) {
  Builder& b = n.b;
  const Var left = input_of_rank(n, 0, 3);
  const Var right = input_of_rank(n, 1, 3);
  require_same_size(b.dim(left, 0), b.dim(right, 0), "the batches of A and B");
  n.set_output(b.emit(prim::MatMul{.result = result_dtype(n), .overflow = Overflow::unpredictable},
                      {left, right, product_zero_point(n, 2, "a_zp", b.dtype(left)),
                       product_zero_point(n, 3, "b_zp", b.dtype(right))}));
}

// The adaptive pools have kernel, stride and pad as inputs, from `first_input` on.
prim::Pool pool_of(NodeLowering& n, prim::PoolOp op, std::size_t first_input) {
  n.ignore({"acc_type", "accum_dtype"});
  const prim::Integers kernel = size_list(n, first_input, "kernel", 2);
  const prim::Integers pads = size_list(n, first_input + 2, "pad", 4);
  require_at_least(kernel, 1, "kernel");
  require_at_least(pads, 0, "pad");
  for (std::size_t at = 0; at < pads.size(); ++at) {
    if (pads[at] >= kernel[at / 2])
      fail_invalid("a pad of ", pads[at], " is not smaller than the kernel's ", kernel[at / 2]);
  }
  return {.op = op,
          .kernel = kernel,
          .window = window_of(size_list(n, first_input + 1, "stride", 2), pads),
          .nan = nan_mode_of(n)};
}

void lower_max_pool(NodeLowering& n) {
  n.ignore({"input_zp", "output_zp"});
  n.set_output(n.b.emit(pool_of(n, prim::PoolOp::max, 1), {input_of_rank(n, 0, 4)}));
}

// Integers are not divided: they are multiplied by a reciprocal of 31 bits, and shifted.
Var divide_by_count(Builder& b, Var sum, Var count) {
  const Var bits = b.subtract(32, b.unary(prim::UnaryOp::count_leading_zeros, b.subtract(count, 1)));
  const Var numerator = b.binary(BinaryOp::shift_left, b.index((1 << 30) + 1), b.convert(bits, DType::int64));
  const Var multiplier = b.convert(b.divide(numerator, b.convert(count, DType::int64)), DType::int32);
  return b.emit(prim::Rescale{}, {sum, multiplier, b.add(bits, 30)});
}

void lower_average_pool(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = input_of_rank(n, 0, 4);
  const DType dtype = b.dtype(x);
  const Var input_zp = zero_point(n, 1, "input_zp", dtype);
  const Var output_zp = zero_point(n, 2, "output_zp", dtype);
  const prim::Pool pool = pool_of(n, is_real(dtype) ? prim::PoolOp::average : prim::PoolOp::sum, 3);
  if (is_real(dtype)) {
    n.set_output(b.emit(pool, {x}));
    return;
  }
  const bool can_overflow = checked_multiply(pool.kernel[0], pool.kernel[1]) > std::int64_t{1} << (31 - bits_of(dtype));
  const DType wide = can_overflow ? DType::int64 : DType::int32;
  Var sum = b.emit(pool, {b.subtract(b.convert(x, wide), b.convert(input_zp, wide))});
  if (can_overflow) sum = b.emit(prim::Convert{.to = DType::int32, .overflow = Overflow::unpredictable}, {sum});
  const Var count = b.emit(pool, {b.full(DType::int32, b.join_lists({{1}, b.sizes_of(x, {1, 2}), {1}}), 1)});
  n.set_output(saturate(b, b.add(divide_by_count(b, sum, count), b.convert(output_zp, DType::int32)), dtype));
}

void require_resize_range(std::int64_t size, std::span<const std::int64_t> scale, std::int64_t offset,
                          std::int64_t border) {
  constexpr std::int64_t largest_side = 16383;
  constexpr std::int64_t largest_numerator = 2048;
  constexpr std::int64_t reach = 16;
  const std::int64_t whole = scale[0];
  if (whole > largest_numerator || scale[1] >= reach * whole)
    fail_invalid("the scale ", whole, "/", scale[1], " is out of range");
  if (offset < -whole || offset >= reach * whole) fail_invalid("the offset ", offset, " is out of range");
  if (border < -reach * whole || border >= whole) fail_invalid("the border ", border, " is out of range");
  if (size > largest_side || ((size - 1) * whole - offset + border) / scale[1] >= largest_side) {
    fail_invalid("a side is longer than ", largest_side);
  }
}

void lower_resize(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = input_of_rank(n, 0, 4);
  const prim::Integers scale = size_list(n, 1, "scale", 4);
  const prim::Integers offset = size_list(n, 2, "offset", 2);
  const prim::Integers border = size_list(n, 3, "border", 2);
  require_at_least(scale, 1, "scale");
  for (std::size_t axis = 0; axis < 2; ++axis) {
    require_resize_range(b.dims(x)[axis + 1], std::span(scale).subspan(2 * axis), offset[axis], border[axis]);
  }
  const std::string mode = enum_text(n, "mode");
  const bool is_linear = mode == "BILINEAR";
  if (!is_linear && mode != "NEAREST") fail_invalid("the mode is ", mode);
  if (is_integer(b.dtype(x)) && is_linear == (result_dtype(n) == b.dtype(x))) {
    fail_invalid(mode, " does not make ", name_of(result_dtype(n)), " of ", name_of(b.dtype(x)));
  }
  n.set_output(b.emit(prim::RationalResize{.is_linear = is_linear, .result = result_dtype(n)},
                      {x, b.list(scale), b.list(offset), b.list(border)}));
}

Var fourier_image(NodeLowering& n, std::size_t index) {
  n.ignore({"local_bound"});
  const Var x = input_of_rank(n, index, 3);
  for (const std::int64_t side : {n.b.dim(x, 1), n.b.dim(x, 2)}) {
    if (side != unknown_dim && !std::has_single_bit(static_cast<std::uint64_t>(side))) {
      fail_invalid("a side of ", side, " is no power of two");
    }
  }
  return x;
}

void lower_fft(NodeLowering& n) {
  const bool inverse = n.boolean("inverse");
  const Vars rows =
      n.b.emit_all(prim::Fourier{.axis = 2, .inverse = inverse}, {fourier_image(n, 0), fourier_image(n, 1)});
  n.set_outputs(n.b.emit_all(prim::Fourier{.axis = 1, .inverse = inverse}, rows));
}

void lower_rfft(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = fourier_image(n, 0);
  Vars rows = b.emit_all(prim::Fourier{.axis = 2}, {x, b.full(b.dtype(x), b.shape_of(x), 0)});
  const Var columns = b.add(b.divide(b.sizes_of(x, {2}), 2), 1);
  for (Var& part : rows) part = b.slice(part, {2}, {0}, columns, {1});
  n.set_outputs(b.emit_all(prim::Fourier{.axis = 1}, rows));
}

constexpr auto spatial_operators = std::to_array<OperatorRule>({
    {"AVG_POOL2D", lower_average_pool},
    {"AVG_POOL2D_ADAPTIVE", lower_average_pool},
    {"CONV2D", convolution<2>},
    {"CONV3D", convolution<3>},
    {"DEPTHWISE_CONV2D", lower_depthwise},
    {"FFT2D", lower_fft},
    {"FULLY_CONNECTED", lower_fully_connected},
    {"MATMUL", lower_matmul},
    {"MAX_POOL2D", lower_max_pool},
    {"MAX_POOL2D_ADAPTIVE", lower_max_pool},
    {"RESIZE", lower_resize},
    {"RFFT2D", lower_rfft},
    {"TRANSPOSE_CONV2D", lower_transpose_conv},
});

}  // namespace

OperatorRules spatial_rules() { return spatial_operators; }

}  // namespace tl::tosa
