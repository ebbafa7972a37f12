#include "kernels/depthwise.h"

#include <algorithm>

#include "kernels/packing.h"
#include "kernels/simd.h"

namespace tl::kernels {
namespace {

constexpr std::size_t taps_across = 3;
constexpr std::size_t vectors = panel_columns / lanes;
constexpr std::size_t least_piece = 2048;

class SlidingDepthwise final : public Producer {
 public:
  SlidingDepthwise(const Image& image, const Filter<float>& filter, Bounds<float> bounds)
      : band_(image, Storage::float32),
        tap_rows_(band_.tap_offsets(taps_across)),
        pixel_bytes_(image.channels * sizeof(float)),
        row_elements_(band_.row_pixels() * image.channels),
        piece_rows_(std::max<std::size_t>(least_piece / row_elements_, 1)),
        bounds_(bounds),
        panels_(packed({filter.weights.data(), image.window.taps(), image.channels, 1, image.window.taps()},
                       filter.bias.data())) {}

  void run(Addresses operands, std::byte* scratch, Results& results) const override {
    const auto convolve =
        band_.pixel_step() == pixel_bytes_ ? &SlidingDepthwise::convolve_row<1> : &SlidingDepthwise::convolve_row<2>;
    band_.for_each(operands[0], scratch, [&](const Band::Rows& rows) {
      for (std::size_t done = 0; done < rows.count; done += piece_rows_) {
        const std::size_t count = std::min(piece_rows_, rows.count - done);
        const std::size_t first = (rows.first + done) * row_elements_;
        std::byte* const output = results.room(first);
        for (std::size_t y = 0; y < count; ++y) {
          (this->*convolve)(rows.cells + (done + y) * band_.row_step(), output + y * row_elements_ * sizeof(float));
        }
        results.take(first, count * row_elements_);
      }
    });
  }

  Needs needs() const override { return {piece_rows_ * row_elements_, band_.scratch_bytes(), panels_.size()}; }

 private:
  template <std::size_t Stride>
  void convolve_row(const std::byte* cells, std::byte* output) const {
    const std::size_t width = band_.row_pixels();
    const std::size_t fours = width - width % 4;
    if (fours > 0) convolve_pixels<Stride, 4>(cells, output, 0, fours);
    if (width % 4 >= 2) convolve_pixels<Stride, 2>(cells, output, fours, fours + 2);
    if (width % 2 == 1) convolve_pixels<Stride, 1>(cells, output, width - 1, width);
  }

  template <std::size_t Stride, std::size_t Pixels>
  [[gnu::noinline]] void convolve_pixels(const std::byte* cells, std::byte* output, std::size_t x,
                                         std::size_t end) const {
    const std::size_t pixel_bytes = pixel_bytes_;
    const std::span<const std::uint32_t> tap_rows = tap_rows_;
    const auto low = splat<Float4>(bounds_.low);
    const auto high = splat<Float4>(bounds_.high);
    for (; x < end; x += Pixels) {
      const std::byte* weights = panels_.data();
#pragma clang loop unroll(disable)
      for (std::size_t at = 0; at < pixel_bytes; at += panel_row_bytes) {
        Float4 sums[vectors][Pixels];
        for (std::size_t i = 0; i < vectors; ++i)
          std::ranges::fill(sums[i], load<Float4>(weights + i * sizeof(Float4)));
        weights += panel_row_bytes;
#pragma clang loop unroll(disable)
        for (const std::uint32_t row : tap_rows) {
          const std::byte* const start = cells + x * Stride * pixel_bytes + at + row;
          for (std::size_t i = 0; i < vectors; ++i) {
            add_tap_row<Stride>(sums[i], start + i * sizeof(Float4), pixel_bytes, weights + i * sizeof(Float4));
          }
          weights += taps_across * panel_row_bytes;
        }
        for (std::size_t pixel = 0; pixel < Pixels; ++pixel) {
          for (std::size_t i = 0; i < vectors; ++i) {
            store(output + (x + pixel) * pixel_bytes + at + i * sizeof(Float4), clamped(sums[i][pixel], low, high));
          }
        }
      }
    }
  }

  template <std::size_t Stride, std::size_t Pixels>
  [[gnu::always_inline]] static void add_tap_row(Float4 (&sums)[Pixels], const std::byte* cells,
                                                 std::size_t pixel_bytes, const std::byte* weights) {
    for (std::size_t pixel = 0; pixel < Pixels; ++pixel) {
      for (std::size_t tap = 0; tap < taps_across; ++tap) {
        sums[pixel] = multiply_add(sums[pixel], load<Float4>(cells + (pixel * Stride + tap) * pixel_bytes),
                                   load<Float4>(weights + tap * panel_row_bytes));
      }
    }
  }

  Band band_;
  std::vector<std::uint32_t> tap_rows_;
  std::size_t pixel_bytes_;
  std::size_t row_elements_;
  std::size_t piece_rows_;
  Bounds<float> bounds_;
  Panels panels_;
};

}  // namespace

bool suits_sliding_depthwise(const Image& image) {
  const WindowAxis& across = image.window.axes[2];
  return across.kernel == taps_across && across.dilation == 1 && across.stride <= 2 &&
         image.channels % panel_columns == 0;
}

std::unique_ptr<Producer> sliding_depthwise(const Image& image, const Filter<float>& filter, Bounds<float> bounds) {
  return std::make_unique<SlidingDepthwise>(image, filter, bounds);
}

}  // namespace tl::kernels
