// A window that slides over images of up to three axes, channels last.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tl::kernels {

// Tap t of output position p reads input position p * stride + t * dilation - pad_before.
struct WindowAxis {
  std::int64_t input = 1;
  std::int64_t output = 1;
  std::int64_t kernel = 1;
  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t pad_before = 0;

  // How many taps of an output position lie before an input position.
  std::int64_t taps_before(std::int64_t output_position, std::int64_t input_position) const;
};

struct Window {
  std::int64_t batch = 1;
  std::array<WindowAxis, 3> axes;  // An image with fewer axes leaves the first ones as they are.

  std::size_t input_pixels() const { return product(&WindowAxis::input, batch); }
  std::size_t output_pixels() const { return product(&WindowAxis::output, batch); }
  std::size_t taps() const { return product(&WindowAxis::kernel, 1); }

 private:
  std::size_t product(std::int64_t WindowAxis::* size, std::int64_t factor) const {
    return static_cast<std::size_t>(factor * (axes[0].*size) * (axes[1].*size) * (axes[2].*size));
  }
};

// Visits the output pixels in order, and lists for each the taps that fall inside the input. Neighbours mostly have the
// same list, so it is only made again at a border.
class WindowCursor {
 public:
  struct Tap {
    std::size_t index;  // In the kernel.
    std::size_t pixel;  // In the input, counted from origin().
  };

  explicit WindowCursor(const Window& window);

  // Call it before each pixel, the first too.
  void next();
  std::size_t origin() const { return origin_; }
  std::span<const Tap> taps() const { return taps_; }

 private:
  struct TapRange {
    std::int64_t first = 0;
    std::int64_t end = 0;

    bool operator==(const TapRange&) const = default;
  };

  void place(std::size_t axis);
  void list_taps();

  const Window& window_;
  std::int64_t image_ = -1;
  std::array<std::int64_t, 3> position_{};
  std::array<std::int64_t, 3> first_input_{};
  std::array<TapRange, 3> ranges_{};
  bool are_taps_stale_ = true;
  std::size_t origin_ = 0;
  std::vector<Tap> taps_;
};

}  // namespace tl::kernels
