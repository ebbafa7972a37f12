#include "program/window_geometry.h"

#include <algorithm>

#include "program/rules/operands.h"

namespace tl {
namespace {

using prim::Padding;
using prim::WindowRounding;

// Keeps every position that a kernel computes far inside 64 bits.
constexpr std::int64_t largest_parameter = (std::int64_t{1} << 31) - 1;

std::int64_t entry(const prim::Integers& list, std::size_t axis, std::size_t rank, std::int64_t fallback,
                   std::string_view what) {
  if (list.empty()) return fallback;
  if (list.size() != rank) fail_invalid("there are ", list.size(), " ", what, " for ", rank, " spatial axes");
  if (list[axis] > largest_parameter || list[axis] < -largest_parameter) {
    fail_over_limit("one of the ", what, " is ", list[axis], ", which does not fit 32 bits");
  }
  return list[axis];
}

using Complete = void (*)(WindowAxis& axis, std::int64_t extent, const prim::Window& window);

std::vector<WindowAxis> geometry(const prim::Window& window, Dims input, Dims kernel, Complete complete) {
  const std::size_t rank = input.size();
  std::vector<WindowAxis> axes;
  for (std::size_t i = 0; i < rank; ++i) {
    WindowAxis axis{.input = input[i],
                    .kernel = kernel[i],
                    .stride = entry(window.strides, i, rank, 1, "strides"),
                    .dilation = entry(window.dilations, i, rank, 1, "dilations"),
                    .output = unknown_dim};
    rules::require_positive(axis.stride, "a stride");
    rules::require_positive(axis.dilation, "a dilation");
    if (axis.kernel == 0) fail_invalid("the kernel is empty");
    if (window.padding == Padding::stated) {
      axis.pad_before = entry(window.pads_before, i, rank, 0, "pads");
      axis.pad_after = entry(window.pads_after, i, rank, 0, "pads");
    }
    if (axis.input >= 0 && axis.kernel > 0) {
      complete(axis, checked_add(checked_multiply(axis.kernel - 1, axis.dilation), 1), window);
    }
    axes.push_back(axis);
  }
  return axes;
}

// Cells that are added, not cropped, all go after.
void share_pad(WindowAxis& axis, std::int64_t total, Padding padding) {
  axis.pad_before = total < 0 ? 0 : padding == Padding::same_upper ? total / 2 : total - total / 2;
  axis.pad_after = total - axis.pad_before;
}

void complete_forwards(WindowAxis& axis, std::int64_t extent, const prim::Window& window) {
  if (window.padding != Padding::stated) {
    axis.output = axis.input == 0 ? 0 : (axis.input - 1) / axis.stride + 1;
    const std::int64_t needed = checked_add((axis.output - 1) * axis.stride, extent);
    share_pad(axis, std::max<std::int64_t>(needed - axis.input, 0), window.padding);
    return;
  }
  const std::int64_t padded = checked_add(axis.input, axis.pad_before + axis.pad_after);
  const bool rounds_up = window.rounding == WindowRounding::ceil || window.rounding == WindowRounding::ceil_inside;
  const std::int64_t travel = checked_add(checked_add(padded, -extent), rounds_up ? axis.stride - 1 : 0);
  if (travel < 0) fail_invalid("a window of ", extent, " does not fit into a padded size of ", padded);
  if (window.rounding == WindowRounding::exact && travel % axis.stride != 0) {
    fail_invalid("a window of ", extent, " with stride ", axis.stride, " does not end with the padded size ", padded);
  }
  axis.output = travel / axis.stride + 1;
  if (window.rounding == WindowRounding::ceil_inside &&
      (axis.output - 1) * axis.stride - axis.pad_before >= axis.input) {
    --axis.output;
  }
}

void complete_transposed(WindowAxis& axis, std::int64_t extent, const prim::Window& window) {
  const std::int64_t full = checked_add(checked_multiply(axis.input - 1, axis.stride), extent);
  if (window.padding != Padding::stated) share_pad(axis, extent - axis.stride, window.padding);
  axis.output = checked_add(full, -axis.pad_before - axis.pad_after);
  if (axis.output < 0) fail_invalid("the pads take more than the ", full, " cells of the result");
}

}  // namespace

std::vector<WindowAxis> window_geometry(const prim::Window& window, Dims input, Dims kernel) {
  return geometry(window, input, kernel, complete_forwards);
}

std::vector<WindowAxis> transposed_window_geometry(const prim::Window& window, Dims input, Dims kernel) {
  return geometry(window, input, kernel, complete_transposed);
}

}  // namespace tl
