#include "runtime/ops/pool.h"

#include "runtime/ops/arrange.h"
#include "runtime/ops/convert.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"
#include "runtime/ops/ranking.h"
#include "runtime/ops/windows.h"

namespace tl::runtime {
namespace {

using kernels::WindowCursor;

template <class Number, class Add>
Tensor plain_sums(const kernels::Window& window, const Tensor& x, const Shape& shape, const Add& add) {
  const auto channels = static_cast<std::size_t>(shape.back());
  const InType wide(x, wide_type<Number>);
  Tensor sums(wide_type<Number>, shape);
  WindowCursor cursor(window);
  for (std::size_t at = 0; at < sums.size(); at += channels) {
    cursor.next();
    Number* totals = &sums.elements<Number>()[at];
    for (const WindowCursor::Tap& tap : cursor.taps()) {
      const Number* values = &wide.elements<Number>()[(cursor.origin() + tap.pixel) * channels];
      for (std::size_t channel = 0; channel < channels; ++channel)
        totals[channel] = add(totals[channel], values[channel]);
    }
  }
  return sums;
}

// In a type at least as wide as x's.
Tensor sums_of(const kernels::Window& window, const Call& call) {
  const Tensor& x = call[0];
  if (!is_real(x.dtype())) return plain_sums<Integer>(window, x, call.shape(), wrapping_add);
  return plain_sums<double>(window, x, call.shape(), std::plus());
}

Tensors plain_maxima(const prim::Pool& pool, const kernels::Window& window, const Call& call) {
  const Tensor& x = call[0];
  const auto channels = static_cast<std::size_t>(x.shape().back());
  const std::size_t image_pixels = window.input_pixels() / static_cast<std::size_t>(window.batch);
  std::vector<Integer> keys(x.size());
  read_ranks(x, 0, true, pool.nan, keys);

  Tensor maxima = broadcast_to(worst_element(x.dtype(), true), call.shape());
  Tensor indices(DType::int64, pool.with_indices ? call.shape() : Shape{0});
  prim::Integers places(channels);
  WindowCursor cursor(window);
  for (std::size_t at = 0; at < maxima.size(); at += channels) {
    cursor.next();
    if (cursor.taps().empty()) continue;
    for (std::size_t channel = 0; channel < channels; ++channel) {
      std::size_t best = cursor.origin();
      for (const WindowCursor::Tap& tap : cursor.taps()) {
        const std::size_t pixel = cursor.origin() + tap.pixel;
        if (keys[pixel * channels + channel] > keys[best * channels + channel]) best = pixel;
      }
      places[channel] = static_cast<Integer>(best) * channels + channel;
      if (pool.with_indices) indices.elements<Integer>()[at + channel] = static_cast<Integer>(best % image_pixels);
    }
    copy_slices(x, places, 1, maxima, at);
  }
  return pool.with_indices ? tensors_of(std::move(maxima), std::move(indices)) : tensors_of(std::move(maxima));
}

}  // namespace

Tensor divisors(prim::PoolDivisor divisor, const std::vector<WindowAxis>& geometry) {
  std::vector<double> counts{1};
  Shape shape;
  for (const WindowAxis& axis : geometry) {
    const kernels::WindowAxis window = kernel_window(1, {axis}).axes.back();
    const bool counts_pads = divisor == prim::PoolDivisor::padded;
    std::vector<double> longer;
    for (const double earlier : counts) {
      for (std::int64_t position = 0; position < axis.output; ++position) {
        const std::int64_t taps = window.taps_before(position, axis.input + (counts_pads ? axis.pad_after : 0)) -
                                  window.taps_before(position, counts_pads ? -axis.pad_before : 0);
        // Where no cell counts the sum is 0, and so is the average.
        const std::int64_t count = divisor == prim::PoolDivisor::kernel ? axis.kernel : std::max<std::int64_t>(taps, 1);
        longer.push_back(earlier * static_cast<double>(count));
      }
    }
    counts = std::move(longer);
    shape.push_back(axis.output);
  }
  shape.push_back(1);
  return Tensor::of_reals(DType::float64, shape, counts);
}

Tensors evaluate(const prim::Pool& pool, const Call& call) {
  const Shape& shape = call[0].shape();
  const std::vector<WindowAxis> geometry = window_geometry(pool.window, spatial_axes(shape), pool.kernel);
  const kernels::Window window = kernel_window(shape.front(), geometry);
  if (pool.op == prim::PoolOp::max) return plain_maxima(pool, window, call);
  Tensor sums = sums_of(window, call);
  if (pool.op == prim::PoolOp::sum) return tensors_of(converted(std::move(sums), {call.type().dtype}));
  return tensors_of(map_elements<double>(call.type(), std::divides<double>(), sums, divisors(pool.divisor, geometry)));
}

}  // namespace tl::runtime
