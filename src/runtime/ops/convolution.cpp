#include <numeric>

#include "runtime/ops/arrange.h"
#include "runtime/ops/filter.h"
#include "runtime/ops/ops.h"
#include "runtime/ops/windows.h"

namespace tl::runtime {
namespace {

// The outputs of a transposed convolution that lie a stride apart use the same taps, so together they are an ordinary
// convolution with a part of the kernel, taken backwards. No product with an inserted zero is ever computed.
struct Phase {
  std::int64_t last_tap = 0;
  std::int64_t tap_step = 0;
  WindowAxis window;
};

Phase phase_of(const WindowAxis& axis, std::int64_t first_output) {
  Phase phase{.window = {.input = axis.input, .output = (axis.output - first_output - 1) / axis.stride + 1}};
  const std::int64_t common = std::gcd(axis.stride, axis.dilation);
  const std::int64_t period = axis.stride / common;
  for (std::int64_t tap = axis.kernel - 1; tap >= std::max<std::int64_t>(axis.kernel - period, 0); --tap) {
    const std::int64_t distance = checked_add(checked_add(first_output, axis.pad_before), -tap * axis.dilation);
    if (distance % axis.stride != 0) continue;
    phase.last_tap = tap;
    phase.window.kernel = tap / period + 1;
    phase.tap_step = phase.window.kernel > 1 ? -period : 0;
    phase.window.dilation = axis.dilation / common;
    phase.window.pad_before = -distance / axis.stride;
    return phase;
  }
  // No tap reaches these outputs. A window that stays in the padding leaves them the bias.
  phase.window.pad_before = phase.window.output;
  return phase;
}

FilterOperands operands_of(const Call& call, const Tensor& weights, std::int64_t groups) {
  return {call[0], weights, call.optional(2), call.optional(3), call.optional(4), groups};
}

void convolve_phase(const prim::ConvTranspose& conv, const Call& call, const std::vector<WindowAxis>& geometry,
                    const prim::Integers& first_outputs, Tensor& result) {
  Shape part_shape = call[1].shape();
  kernels::View part{kernels::dense_strides(part_shape)};
  Shape cells_shape = result.shape();
  kernels::View cells{kernels::dense_strides(cells_shape)};
  std::vector<WindowAxis> windows;
  for (std::size_t axis = 1; axis <= geometry.size(); ++axis) {
    const Phase phase = phase_of(geometry[axis - 1], first_outputs[axis - 1]);
    windows.push_back(phase.window);
    part_shape[axis] = phase.window.kernel;
    part.first += phase.last_tap * part.strides[axis];
    part.strides[axis] *= phase.tap_step;
    cells_shape[axis] = phase.window.output;
    cells.first += first_outputs[axis - 1] * cells.strides[axis];
    cells.strides[axis] *= phase.window.output > 1 ? geometry[axis - 1].stride : 0;
  }
  const Tensor weights = viewed(call[1], part_shape, part);
  const FilterUse use{{result.dtype(), cells_shape}, conv.overflow, call.reference};
  place(filtered(kernel_window(cells_shape.front(), windows), operands_of(call, weights, conv.groups), use), result,
        cells);
}

}  // namespace

Tensor evaluate(const prim::Conv& conv, const Call& call) {
  const Tensor& x = call[0];
  const Dims kernel = spatial_axes(call[1].shape());
  const kernels::Window window =
      kernel_window(x.shape().front(), window_geometry(conv.window, spatial_axes(x.shape()), kernel));
  return filtered(window, operands_of(call, call[1], conv.groups), {call.type(), conv.overflow, call.reference});
}

Tensor evaluate(const prim::ConvTranspose& conv, const Call& call) {
  const std::vector<WindowAxis> geometry =
      transposed_window_geometry(conv.window, spatial_axes(call[0].shape()), spatial_axes(call[1].shape()));
  Tensor result = zeros(call.type());
  prim::Integers first_outputs(geometry.size());
  for (bool is_done = false; !is_done;) {
    convolve_phase(conv, call, geometry, first_outputs, result);
    is_done = true;
    for (std::size_t axis = 0; is_done && axis < geometry.size(); ++axis) {
      is_done = ++first_outputs[axis] == std::min(geometry[axis].stride, geometry[axis].output);
      if (is_done) first_outputs[axis] = 0;
    }
  }
  return result;
}

}  // namespace tl::runtime
