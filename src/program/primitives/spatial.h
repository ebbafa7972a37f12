// Images are channels last: [N, spatial..., C], with one to three spatial axes.
#pragma once

#include "core/dtype.h"
#include "program/primitives/common.h"

namespace tl::prim {

// The two `same` modes ignore the stated pads and give ceil(size / stride); the odd cell goes after or before.
enum class Padding : std::uint8_t { stated, same_upper, same_lower };

// What happens when (padded size - dilated kernel) is no multiple of the stride.
enum class WindowRounding : std::uint8_t {
  floor,
  ceil,
  ceil_inside,  // As ceil, less a last window that would start after the input's end.
  exact,        // The graph is invalid.
};

// Each list has one entry for each spatial axis, or is empty for ones or zeros. Kernels use window_geometry.h.
struct Window {
  Integers strides;
  Integers dilations;
  Integers pads_before;
  Integers pads_after;
  Padding padding = Padding::stated;
  WindowRounding rounding = WindowRounding::floor;
};

// (x, weights, bias?, x_zero_point?, weight_zero_point?) -> y
// Weights are [O, kernel..., C / groups]; depthwise is groups = C. The bias has O elements or one, of any type of the
// result's class. Zero points are for integers only: x's has one element, the weights' one or O. They are subtracted
// first, so padding adds nothing. A negative pad crops.
struct Conv {
  Window window;
  std::int64_t groups = 1;
  DType result = DType::unknown;       // Unknown: x's type for reals, int32 for integers.
  Overflow overflow = Overflow::wrap;  // Of the sum.
};

// Operands as for Conv; weights are [O, kernel..., C / groups], not flipped:
// y[i * stride + k * dilation - pad_before] += x[i] * weights[k], and
// size = (input - 1) * stride + dilated kernel - pad_before - pad_after. A negative pad adds cells that hold only the
// bias. The `same` modes give input * stride.
struct ConvTranspose {
  Window window;
  std::int64_t groups = 1;
  DType result = DType::unknown;
  Overflow overflow = Overflow::wrap;
};

// (a [..., M, K], b [..., K, N], a_zero_point?, b_zero_point?) -> [..., M, N]. Both have rank 2 or more, and their
// leading axes are broadcast. Zero points are for integers only: a's has one element, b's one or N.
struct MatMul {
  bool transpose_a = false;       // a is [..., K, M].
  bool transpose_b = false;       // b is [..., N, K].
  DType result = DType::unknown;  // As for Conv.
  Overflow overflow = Overflow::wrap;
};

enum class PoolOp : std::uint8_t {
  max,      // Of the cells inside the input. With none, the type's lowest value, or minus infinity.
  average,  // Reals only. Integers take `sum`, of x and of ones, and divide as their format does.
  sum,      // In x's type.
};

// What an average divides by. A count of 0 gives 0.
enum class PoolDivisor : std::uint8_t {
  inside,  // The cells inside the input.
  padded,  // The cells inside the input or its pads, but not those that `ceil` adds beyond.
  kernel,  // All cells.
};

// (x) -> y, and with_indices also the int64 place of each first maximum, counted row-major over the spatial axes.
struct Pool {
  PoolOp op = PoolOp::max;
  Integers kernel;
  Window window;
  PoolDivisor divisor = PoolDivisor::inside;
  NanMode nan = NanMode::propagate;
  bool with_indices = false;
};

enum class ResizeMode : std::uint8_t { nearest, linear, cubic };

// Where output cell o lies in the input, in float32 arithmetic.
enum class Coordinates : std::uint8_t {
  half_pixel,          // (o + 0.5) / scale - 0.5
  pytorch_half_pixel,  // The same, but 0 where the output has one cell.
  asymmetric,          // o / scale
  shifted_half_pixel,  // (o + 0.5) / scale
  align_corners,       // o * (input - 1) / (output - 1), or 0 where the output has one cell.
};

// (x, sizes, scales?) -> y, of any rank and in any layout. Sizes and scales (real) have one entry for each of `axes`;
// without scales, scale = output / input. The axes are filtered one after another. `nearest` takes any type, the others
// reals.
struct Resize {
  Integers axes;
  ResizeMode mode = ResizeMode::nearest;
  Coordinates coordinates = Coordinates::half_pixel;
  Rounding nearest = Rounding::half_down;
  double cubic_coefficient = -0.75;
  bool antialias = false;  // Where scale < 1, the filter is widened by 1 / scale, and its weights sum to one.
  // Taps outside the input are dropped and the others scaled to sum to one. Otherwise they read the nearest cell.
  bool exclude_outside = false;
};

// (x [N, H, W, C], scale [y_n, y_d, x_n, x_d], offset [y, x], border [y, x]) -> y
// height = ((H - 1) * y_n - offset + border) / y_d + 1, which must divide exactly. For row o: p = o * y_d + offset,
// i = floor(p / y_n), d = p - i * y_n; rows i and i + 1 are clamped into the image. Nearest takes the second if
// 2d >= y_n. Linear weighs them by y_n - d and d; reals divide by y_n * x_n, integers do not.
struct RationalResize {
  bool is_linear = false;
  DType result = DType::unknown;  // Unknown: x's type.
};

// (real, imaginary) -> (real, imaginary): the discrete Fourier transform along one axis, of any length.
// The exponent's sign is negative, or positive if `inverse`. Neither direction divides by the length.
struct Fourier {
  std::int64_t axis = 0;
  bool inverse = false;
};

}  // namespace tl::prim
