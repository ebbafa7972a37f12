// Convolutions, pools and resizing. Tensors are [N, H, W, D, C], but attributes list the width first.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "formats/xmodel/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/window_geometry.h"

namespace tl::xmodel {
namespace {

using prim::Integers;

enum class PadMode : std::uint8_t { floor, ceil, same, valid };

template <class T>
std::vector<T> height_first(std::vector<T> list) {
  if (list.size() > 1) std::swap(list[0], list[1]);
  return list;
}

Integers spatial_axes(std::size_t count) {
  Integers axes(count);
  std::iota(axes.begin(), axes.end(), 1);
  return axes;
}

Shape spatial_part(Dims dims) { return {dims.begin() + 1, dims.end() - 1}; }

// The 1, 2 or 3 in the operator's name, which the operand's rank must fit.
Shape shape_for_window(NodeLowering& n, Var x) {
  const std::int64_t rank = n.type()[n.type().find_first_of("123")] - '0' + 2;
  if (n.b.rank(x) != rank) fail_invalid("it needs operands of rank ", rank, ", not ", shape_text(n.b.dims(x)));
  return n.b.static_shape(x);
}

PadMode pad_mode_of(NodeLowering& n) {
  // The compiler writes out all of the padding, and leaves the mode as it was.
  if (n.type().ends_with("-fix")) return PadMode::floor;
  return n.choice<PadMode>(
      "pad_mode",
      {{"FLOOR", PadMode::floor}, {"CEIL", PadMode::ceil}, {"SAME", PadMode::same}, {"VALID", PadMode::valid}});
}

prim::Window stated_window(NodeLowering& n, std::size_t count) {
  const auto list = [&](std::string_view name, std::size_t size, std::int64_t fallback) {
    return n.has(name) ? n.integers(name, size) : Integers(size, fallback);
  };
  const Integers pad = list("pad", 2 * count, 0);
  std::array<Integers, 2> sides;
  for (std::size_t i = 0; i < pad.size(); ++i) sides[i % 2].push_back(pad[i]);
  return {height_first(n.integers("stride", count)), height_first(list("dilation", count, 1)), height_first(sides[0]),
          height_first(sides[1])};
}

// SAME adds to the stated pads what a window over the padded input still needs.
prim::Window window_of(NodeLowering& n, Dims input, Dims kernel) {
  prim::Window window = stated_window(n, kernel.size());
  const PadMode mode = pad_mode_of(n);
  if (mode == PadMode::ceil) window.rounding = prim::WindowRounding::ceil;
  if (mode != PadMode::same) return window;
  Shape padded(input.begin(), input.end());
  for (std::size_t i = 0; i < padded.size(); ++i)
    padded[i] = checked_add(padded[i], checked_add(window.pads_before[i], window.pads_after[i]));
  const auto axes =
      window_geometry({window.strides, window.dilations, {}, {}, prim::Padding::same_upper}, padded, kernel);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    window.pads_before[i] += axes[i].pad_before;
    window.pads_after[i] += axes[i].pad_after;
  }
  return window;
}

prim::Window transposed_window_of(NodeLowering& n, Dims kernel) {
  prim::Window window = stated_window(n, kernel.size());
  const PadMode mode = pad_mode_of(n);
  if (mode == PadMode::floor || mode == PadMode::ceil) return window;
  for (std::size_t i = 0; i < kernel.size(); ++i) {
    if (window.pads_before[i] != 0 || window.pads_after[i] != 0 || window.dilations[i] != 1) {
      fail_unsupported("XIR does not say where pads or a dilation go with the pad_mode ", n.text("pad_mode"));
    }
    const std::int64_t surplus =
        mode == PadMode::same ? checked_add(kernel[i] - 1, 1 - std::max<std::int64_t>(window.strides[i], 1)) : 0;
    window.pads_before[i] = std::max<std::int64_t>(surplus, 0) / 2;
    window.pads_after[i] = surplus - window.pads_before[i];
  }
  return window;
}

// [multiplier, kernel..., C] becomes [C * multiplier, kernel..., 1].
Var as_grouped_weights(Builder& b, Var weights) {
  Shape shape = b.static_shape(weights);
  shape.front() = -1;
  shape.back() = 1;
  return b.reshape(b.move_axis(weights, -1, 0), shape);
}

Var convolve(NodeLowering& n, Var x, Var weights, Var bias) {
  const Shape input = shape_for_window(n, x);
  const Shape kernel = spatial_part(shape_for_window(n, weights));
  if (height_first(n.integers("kernel", kernel.size())) != kernel) {
    fail_invalid("its kernel (width first) does not fit its weights, ", shape_text(n.b.dims(weights)));
  }
  std::int64_t groups = n.integer("group", 1);
  if (n.type().contains("depthwise")) {
    groups = input.back();
    weights = as_grouped_weights(n.b, weights);
  }
  if (!n.type().starts_with("transposed")) {
    return n.b.emit(prim::Conv{window_of(n, spatial_part(input), kernel), groups}, {x, weights, bias});
  }
  const Var unflipped = reverse(n.b, weights, spatial_axes(kernel.size()));
  return n.b.emit(prim::ConvTranspose{transposed_window_of(n, kernel), groups}, {x, unflipped, bias});
}

Var lower_convolution(NodeLowering& n) {
  // PyTorch's quantiser writes it on every convolution of three axes, and has already taken it off the pads.
  n.ignore({"output_pad"});
  return convolve(n, n.input("input"), n.input("weights"), n.optional_input("bias"));
}

prim::Pool pool_of(NodeLowering& n, prim::PoolOp op) {
  const Shape input = spatial_part(shape_for_window(n, n.input("input")));
  if (n.boolean("global", false)) {
    n.ignore({"kernel", "stride", "pad", "pad_mode"});
    return {.op = op, .kernel = input};
  }
  const Integers kernel = height_first(n.integers("kernel", input.size()));
  return {.op = op, .kernel = kernel, .window = window_of(n, input, kernel)};
}

Var lower_max_pool(NodeLowering& n) { return n.b.emit(pool_of(n, prim::PoolOp::max), {n.input("input")}); }

Var lower_average_pool(NodeLowering& n) {
  const Var x = n.input("input");
  prim::Pool pool = pool_of(n, prim::PoolOp::average);
  const bool counts_pads = n.boolean("count_include_pad", true);
  const bool counts_overhang = n.boolean("count_include_invalid", true);
  if (counts_pads) pool.divisor = counts_overhang ? prim::PoolDivisor::kernel : prim::PoolDivisor::padded;
  if (counts_pads || !counts_overhang || pool.window.rounding != prim::WindowRounding::ceil) return n.b.emit(pool, {x});

  // Every cell counts but those of the pads: the whole window, less the padded cells, plus those inside.
  pool.op = prim::PoolOp::sum;
  const Var ones = n.b.full(n.b.dtype(x), {1, n.b.dim(x, 1), n.b.dim(x, 2), 1}, 1);
  const Var inside = n.b.emit(pool, {ones});
  prim::Pool share = pool;
  share.op = prim::PoolOp::average;
  share.divisor = prim::PoolDivisor::padded;
  const Var padded = n.b.round(n.b.divide(inside, n.b.emit(share, {ones})), prim::Rounding::half_even);
  const Var count = n.b.add(n.b.subtract(inside, padded), element_count(pool.kernel));
  return n.b.select(n.b.equal(inside, 0), n.b.scalar_like(x, 0), n.b.divide(n.b.emit(pool, {x}), count));
}

Integers resized_sizes(NodeLowering& n, Dims input) {
  const std::vector<double> scales = height_first(n.reals("scale"));
  if (const Var size = n.optional_input("size")) {
    const Integers sizes = n.b.integers(n.b.convert(n.b.reshape(size, {-1}), DType::int64));
    return sizes.size() == input.size() + 2 ? spatial_part(sizes) : sizes;
  }
  if (scales.size() != input.size()) fail_invalid("it needs a size, or a scale for each of ", input.size(), " axes");
  // In float32, as XIR does: 1/12 of 360 is then 30.
  std::vector<double> sizes;
  for (std::size_t i = 0; i < input.size(); ++i)
    sizes.push_back(static_cast<float>(input[i]) * static_cast<float>(scales[i]));
  return Tensor::of_reals(DType::int32, {std::ssize(sizes)}, sizes).to_integers();
}

// XIR's flags are TensorFlow's.
Var lower_resize(NodeLowering& n) {
  using prim::Coordinates;
  using prim::ResizeMode;
  const Var x = n.input("input");
  if (n.b.rank(x) != 4 && n.b.rank(x) != 5)
    fail_invalid("it needs an image or a volume, not ", shape_text(n.b.dims(x)));
  const Shape input = spatial_part(n.b.static_shape(x));
  prim::Resize resize{
      .axes = spatial_axes(input.size()), .coordinates = Coordinates::asymmetric, .nearest = prim::Rounding::floor};
  resize.mode = n.choice<ResizeMode>(
      "mode", {{"NEAREST", ResizeMode::nearest}, {"BILINEAR", ResizeMode::linear}, {"TRILINEAR", ResizeMode::linear}});
  const bool has_half_pixels = n.boolean("half_pixel_centers", false);
  if (n.boolean("align_corners", false)) {
    if (has_half_pixels) fail_unsupported("XIR does not say what align_corners does with half_pixel_centers");
    resize.coordinates = Coordinates::align_corners;
    resize.nearest = prim::Rounding::half_up;
  } else if (has_half_pixels) {
    resize.coordinates = resize.mode == ResizeMode::nearest ? Coordinates::shifted_half_pixel : Coordinates::half_pixel;
  }
  return n.b.emit(resize, {x, n.b.list(resized_sizes(n, input))});
}

constexpr auto spatial_operators = std::to_array<Rule>({
    {"conv1d", lower_convolution},
    {"conv2d", lower_convolution},
    {"conv3d", lower_convolution},
    {"depthwise-conv2d", lower_convolution},
    {"depthwise-conv3d", lower_convolution},
    {"transposed-conv2d", lower_convolution},
    {"transposed-conv3d", lower_convolution},
    {"transposed-depthwise-conv2d", lower_convolution},
    {"transposed-depthwise-conv3d", lower_convolution},
    {"maxpool1d", lower_max_pool},
    {"maxpool2d", lower_max_pool},
    {"avgpool2d", lower_average_pool},
    {"resize", lower_resize},
});

}  // namespace

std::span<const Rule> spatial_rules() { return spatial_operators; }

// The compiler also rewrites convolutions in ways of its own, so one that does not fit is no fault of the file.
Var outline_fixed_convolution(NodeLowering& n) try {
  const auto real = [&](std::string_view port) { return n.b.convert(n.input(port), DType::float32); };
  const Var y = convolve(n, real("input"), real("weights"), {});
  const TensorType stated = n.stated_output_type();
  if (stated.shape != n.b.dims(y)) n.refuse_operator();
  return n.b.convert(y, stated.dtype);
} catch (const Error&) {
  n.refuse_operator();
}

}  // namespace tl::xmodel
