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
  std::int64_t first_output = 0;
  std::int64_t last_tap = 0;
  std::int64_t tap_step = 0;
  WindowAxis window;
};

// Those that a tap reaches. Taps a period apart reach the same.
std::vector<Phase> phases_of(const WindowAxis& axis) {
  const std::int64_t common = std::gcd(axis.stride, axis.dilation);
  const std::int64_t period = axis.stride / common;
  std::vector<Phase> phases;
  for (std::int64_t tap = std::max<std::int64_t>(axis.kernel - period, 0); tap < axis.kernel; ++tap) {
    const std::int64_t reach = checked_add(tap * axis.dilation, -axis.pad_before);
    const std::int64_t first_output = (reach % axis.stride + axis.stride) % axis.stride;
    if (first_output >= axis.output) continue;
    phases.push_back({.first_output = first_output,
                      .last_tap = tap,
                      .tap_step = tap >= period ? -period : 0,
                      .window = {.input = axis.input,
                                 .output = (axis.output - first_output - 1) / axis.stride + 1,
                                 .kernel = tap / period + 1,
                                 .dilation = axis.dilation / common,
                                 .pad_before = (reach - first_output) / axis.stride}});
  }
  return phases;
}

FilterOperands operands_of(const Call& call, const Tensor& weights, std::int64_t groups) {
  return {call[0], weights, call.optional(2), call.optional(3), call.optional(4), groups};
}

void convolve_phase(const prim::ConvTranspose& conv, const Call& call, const std::vector<WindowAxis>& geometry,
                    std::span<const Phase> phases, Tensor& result) {
  Shape part_shape = call[1].shape();
  kernels::View part{kernels::dense_strides(part_shape)};
  Shape cells_shape = result.shape();
  kernels::View cells{kernels::dense_strides(cells_shape)};
  std::vector<WindowAxis> windows;
  for (std::size_t axis = 1; axis <= geometry.size(); ++axis) {
    const Phase& phase = phases[axis - 1];
    windows.push_back(phase.window);
    part_shape[axis] = phase.window.kernel;
    part.first += phase.last_tap * part.strides[axis];
    part.strides[axis] *= phase.tap_step;
    cells_shape[axis] = phase.window.output;
    cells.first += phase.first_output * cells.strides[axis];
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
  // An output that no tap reaches keeps this.
  const auto channels = static_cast<std::size_t>(call.shape().back());
  Tensor result = broadcast_to(bias_for(call.optional(2), channels, call.type().dtype), call.shape());
  if (call[1].size() == 0) return result;
  std::vector<std::vector<Phase>> phases;
  std::size_t combinations = 1;
  for (const WindowAxis& axis : geometry) combinations *= phases.emplace_back(phases_of(axis)).size();
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    std::vector<Phase> chosen;
    for (std::size_t rest = combination; const std::vector<Phase>& of_axis : phases) {
      chosen.push_back(of_axis[rest % of_axis.size()]);
      rest /= of_axis.size();
    }
    convolve_phase(conv, call, geometry, chosen, result);
  }
  return result;
}

}  // namespace tl::runtime
