// A resize is a filter along one axis after another: each output cell is a weighted sum of a few input cells.
#include <cmath>

#include "program/scalar_arithmetic.h"
#include "runtime/ops/arrange.h"
#include "runtime/ops/convert.h"
#include "runtime/ops/cubic.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

template <class Number>
struct Tap {
  std::size_t output;
  std::size_t input;
  Number weight;
};

// x has the wide type of Number, and so has the result.
template <class Number>
Tensor filtered(const Tensor& x, std::size_t axis, std::int64_t length, const std::vector<Tap<Number>>& taps) {
  const AroundAxis around(x.shape(), axis);
  Shape shape = x.shape();
  shape[axis] = length;
  Tensor result(x.dtype(), shape);
  for (std::size_t outer = 0; outer < around.outer; ++outer) {
    const Number* source = &x.elements<Number>()[outer * around.length * around.inner];
    Number* target = &result.elements<Number>()[outer * static_cast<std::size_t>(length) * around.inner];
    for (const Tap<Number>& tap : taps) {
      const Number* from = source + tap.input * around.inner;
      Number* to = target + tap.output * around.inner;
      for (std::size_t i = 0; i < around.inner; ++i) {
        if constexpr (std::is_same_v<Number, double>) {
          to[i] += from[i] * tap.weight;
        } else {
          to[i] = wrapping_add(to[i], wrapping_multiply(from[i], tap.weight));
        }
      }
    }
  }
  return result;
}

struct ResizedAxis {
  std::int64_t input;
  std::int64_t output;
  float scale;

  // The nearest cell that exists.
  std::size_t cell(double position) const {
    return static_cast<std::size_t>(std::clamp(position, 0.0, static_cast<double>(input - 1)));
  }
};

float source_position(prim::Coordinates coordinates, const ResizedAxis& axis, std::size_t cell) {
  const auto at = static_cast<float>(cell);
  switch (coordinates) {
    case prim::Coordinates::pytorch_half_pixel:
      if (axis.output == 1) return 0;
      [[fallthrough]];
    case prim::Coordinates::half_pixel: return (at + 0.5F) / axis.scale - 0.5F;
    case prim::Coordinates::asymmetric: return at / axis.scale;
    case prim::Coordinates::shifted_half_pixel: return (at + 0.5F) / axis.scale;
    default:
      return axis.output == 1 ? 0 : at * static_cast<float>(axis.input - 1) / static_cast<float>(axis.output - 1);
  }
}

prim::Integers nearest_cells(const prim::Resize& resize, const ResizedAxis& axis) {
  prim::Integers cells(static_cast<std::size_t>(axis.output));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i] = static_cast<Integer>(axis.cell(rounded(source_position(resize.coordinates, axis, i), resize.nearest)));
  }
  return cells;
}

// The triangle, or Keys' cubic.
double filter_weight(const prim::Resize& resize, double distance) {
  if (resize.mode == prim::ResizeMode::linear) return std::max(1 - distance, 0.0);
  return cubic_weight(distance, resize.cubic_coefficient);
}

std::vector<Tap<double>> interpolation_taps(const prim::Resize& resize, const ResizedAxis& axis) {
  const double squeeze = resize.antialias ? std::min<double>(axis.scale, 1) : 1;
  const double radius = (resize.mode == prim::ResizeMode::linear ? 1 : 2) / squeeze;
  const auto size = static_cast<double>(axis.input);
  // A scale that agrees with the sizes makes about four taps for each input or output cell.
  if (radius * static_cast<double>(axis.output) > 64 * (size + static_cast<double>(axis.output))) {
    fail_invalid("a scale of ", axis.scale, " cannot make ", axis.output, " cells of ", axis.input);
  }
  std::vector<Tap<double>> taps;
  for (std::size_t output = 0; std::cmp_less(output, axis.output); ++output) {
    const double center = std::min<double>(source_position(resize.coordinates, axis, output), size + radius);
    const std::size_t first = taps.size();
    double total = 0;
    for (auto cell = static_cast<Integer>(std::ceil(center - radius)); static_cast<double>(cell) < center + radius;
         ++cell) {
      const auto position = static_cast<double>(cell);
      const double weight = filter_weight(resize, std::abs(position - center) * squeeze);
      if (weight == 0 || (resize.exclude_outside && (cell < 0 || cell >= axis.input))) continue;
      taps.push_back({output, axis.cell(position), weight});
      total += weight;
    }
    if (total == 0 || (squeeze == 1 && !resize.exclude_outside)) continue;
    for (Tap<double>& tap : std::span(taps).subspan(first)) tap.weight /= total;
  }
  return taps;
}

// An output cell of a RationalResize lies `fraction` / numerator of the way from one input cell to the next.
struct Between {
  std::size_t first;
  std::size_t second;
  Integer fraction;
};

struct RationalAxis {
  RationalAxis(const Call& call, std::size_t axis) : numerator(call[1].integer_at(2 * (axis - 1))) {
    const Integer denominator = call[1].integer_at(2 * (axis - 1) + 1);
    const Integer last = call[0].shape()[axis] - 1;
    const auto inside = [&](Integer cell) { return static_cast<std::size_t>(std::clamp<Integer>(cell, 0, last)); };
    for (Integer output = 0; output < call.shape()[axis]; ++output) {
      const Integer position = checked_add(checked_multiply(output, denominator), call[2].integer_at(axis - 1));
      const Integer rest = position % numerator;
      const Integer cell = std::min(position / numerator - Integer{rest < 0}, last);
      cells.push_back({inside(cell), inside(cell + 1), rest < 0 ? rest + numerator : rest});
    }
  }

  Integer numerator;
  std::vector<Between> cells;
};

template <class Number>
Tensor rational_linear(const Call& call) {
  Tensor result = converted(call[0], {wide_type<Number>});
  for (const std::size_t axis : shrinking_axes_first(result.shape(), call.shape())) {
    if (axis != 1 && axis != 2) continue;
    const RationalAxis along(call, axis);
    const auto unit = static_cast<Number>(std::is_same_v<Number, double> ? along.numerator : 1);
    std::vector<Tap<Number>> taps;
    for (std::size_t output = 0; output < along.cells.size(); ++output) {
      const Between& between = along.cells[output];
      taps.push_back({output, between.first, static_cast<Number>(along.numerator - between.fraction) / unit});
      taps.push_back({output, between.second, static_cast<Number>(between.fraction) / unit});
    }
    result = filtered(result, axis, call.shape()[axis], taps);
  }
  return result;
}

Tensor rational_nearest(const Call& call) {
  Tensor result = call[0];
  for (const std::size_t axis : shrinking_axes_first(result.shape(), call.shape())) {
    if (axis != 1 && axis != 2) continue;
    const RationalAxis along(call, axis);
    prim::Integers cells;
    for (const Between& between : along.cells) {
      const bool is_nearer_second = between.fraction >= along.numerator - between.fraction;
      cells.push_back(static_cast<Integer>(is_nearer_second ? between.second : between.first));
    }
    result = picked(result, axis, cells);
  }
  return result;
}

}  // namespace

Tensor evaluate(const prim::Resize& resize, const Call& call) {
  const bool is_nearest = resize.mode == prim::ResizeMode::nearest;
  Tensor result = is_nearest ? take(call.operands[0]) : converted(call[0], {DType::float64});
  for (const std::size_t index : shrinking_axes_first(result.shape(), call.shape())) {
    const auto listed = std::ranges::find(resize.axes, static_cast<Integer>(index));
    if (listed == resize.axes.end()) continue;
    const auto i = static_cast<std::size_t>(listed - resize.axes.begin());
    ResizedAxis axis{result.shape()[index], call.shape()[index]};
    axis.scale = call.optional(2) ? static_cast<float>(call[2].real_at(i))
                                  : static_cast<float>(axis.output) / static_cast<float>(axis.input);
    if (!(axis.scale > 0) || std::isinf(axis.scale)) fail_invalid("a resize has a scale of ", axis.scale);
    const bool is_shifted = resize.coordinates == prim::Coordinates::shifted_half_pixel;
    if (axis.input == axis.output && axis.scale == 1 && !is_shifted) continue;
    result = is_nearest ? picked(result, index, nearest_cells(resize, axis))
                        : filtered(result, index, axis.output, interpolation_taps(resize, axis));
  }
  return converted(std::move(result), {call.type().dtype});
}

Tensor evaluate(const prim::RationalResize& resize, const Call& call) {
  const prim::Convert to_result{call.type().dtype};
  if (!resize.is_linear) return converted(rational_nearest(call), to_result);
  return converted(is_real(call[0].dtype()) ? rational_linear<double>(call) : rational_linear<Integer>(call),
                   to_result);
}

}  // namespace tl::runtime
