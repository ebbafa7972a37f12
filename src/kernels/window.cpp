#include "kernels/window.h"

#include <algorithm>

namespace tl::kernels {

std::int64_t WindowAxis::taps_before(std::int64_t output_position, std::int64_t input_position) const {
  const std::int64_t start = output_position * stride - pad_before;
  return input_position <= start ? 0 : std::min((input_position - start - 1) / dilation + 1, kernel);
}

WindowCursor::WindowCursor(const Window& window) : window_(window) {
  for (std::size_t axis = 0; axis < position_.size(); ++axis) position_[axis] = window.axes[axis].output - 1;
}

void WindowCursor::next() {
  const auto& axes = window_.axes;
  bool carries = true;
  for (std::size_t axis = axes.size(); carries && axis-- > 0;) {
    carries = ++position_[axis] == axes[axis].output;
    if (carries) position_[axis] = 0;
    place(axis);
  }
  if (carries) ++image_;
  if (are_taps_stale_) list_taps();
  origin_ = static_cast<std::size_t>(
      ((image_ * axes[0].input + first_input_[0]) * axes[1].input + first_input_[1]) * axes[2].input + first_input_[2]);
}

void WindowCursor::place(std::size_t axis) {
  const WindowAxis& along = window_.axes[axis];
  const std::int64_t start = position_[axis] * along.stride - along.pad_before;
  const bool is_inside = start >= 0 && start + (along.kernel - 1) * along.dilation < along.input;
  const TapRange range =
      is_inside ? TapRange{0, along.kernel}
                : TapRange{along.taps_before(position_[axis], 0), along.taps_before(position_[axis], along.input)};
  first_input_[axis] = range.first < range.end ? start + range.first * along.dilation : 0;
  are_taps_stale_ = are_taps_stale_ || range != ranges_[axis];
  ranges_[axis] = range;
}

void WindowCursor::list_taps() {
  const auto& [depth, height, width] = window_.axes;
  taps_.clear();
  are_taps_stale_ = false;
  // The other axes of an empty input may be of any length.
  if (std::ranges::any_of(ranges_, [](TapRange range) { return range.first >= range.end; })) return;
  for (std::int64_t z = ranges_[0].first; z < ranges_[0].end; ++z) {
    for (std::int64_t y = ranges_[1].first; y < ranges_[1].end; ++y) {
      const std::int64_t row =
          (z - ranges_[0].first) * depth.dilation * height.input + (y - ranges_[1].first) * height.dilation;
      // Unsigned, because a pool's kernel, which nobody indexes, may have more taps than a number can count.
      const std::size_t first_tap = (static_cast<std::size_t>(z) * height.kernel + y) * width.kernel;
      for (std::int64_t x = ranges_[2].first; x < ranges_[2].end; ++x) {
        taps_.push_back({first_tap + static_cast<std::size_t>(x),
                         static_cast<std::size_t>(row * width.input + (x - ranges_[2].first) * width.dilation)});
      }
    }
  }
}

}  // namespace tl::kernels
