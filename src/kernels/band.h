// A few rows of an image, copied with their padding into a buffer that stays in the cache. In there no window meets a
// border, so every tap lies at a fixed distance from its window's start, and a row of taps is one run of elements.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/storage.h"
#include "kernels/window.h"

namespace tl::kernels {

struct Image {
  Window window;
  std::size_t channels = 1;
  Storage storage = Storage::float32;
  std::int32_t zero_point = 0;  // Taken from integers as they are copied.
};

class Band {
 public:
  // What is in the buffer: the windows of these rows of output pixels.
  struct Rows {
    const std::byte* cells;
    std::size_t first;  // Counted through all images and planes.
    std::size_t count;
  };

  // False where the padding or the dilation is so wide that a band would be far larger than the image.
  static bool serves(const Image& image);

  // The cells are float32, int16 or, for an image of bytes, uint8. A reader may go up to line_bytes past the last one.
  Band(const Image& image, Storage cells, float padding = 0);

  std::size_t scratch_bytes() const;
  std::size_t most_rows() const { return most_rows_; }
  std::size_t row_pixels() const { return static_cast<std::size_t>(image_.window.axes[2].output); }
  // In bytes: from one window to the next, and to the one below.
  std::size_t pixel_step() const { return pixel_bytes_ * static_cast<std::size_t>(image_.window.axes[2].stride); }
  std::size_t row_step() const { return row_bytes() * static_cast<std::size_t>(image_.window.axes[1].stride); }
  // In bytes from a window's start, for every `joined`-th tap.
  std::vector<std::uint32_t> tap_offsets(std::size_t joined = 1) const;

  template <class Visit>
  void for_each(const std::byte* input, std::byte* scratch, const Visit& visit) const {
    const auto height = static_cast<std::size_t>(image_.window.axes[1].output);
    for (std::size_t first = 0; first * row_pixels() < image_.window.output_pixels();) {
      const std::size_t count = std::min(most_rows_, height - first % height);
      fill(input, scratch, first, count);
      visit(Rows{scratch, first, count});
      first += count;
    }
  }

  // For a reader of one Rows: the starts of its windows, in order.
  class Cursor {
   public:
    Cursor(const Band& band, const Rows& rows)
        : row_(rows.cells), width_(band.row_pixels()), pixel_step_(band.pixel_step()), row_step_(band.row_step()) {}

    const std::byte* next() {
      if (x_ == width_) {
        x_ = 0;
        row_ += row_step_;
      }
      return row_ + x_++ * pixel_step_;
    }

   private:
    const std::byte* row_;
    std::size_t x_ = 0;
    std::size_t width_;
    std::size_t pixel_step_;
    std::size_t row_step_;
  };

 private:
  using Copy = void (*)(const std::byte* from, std::byte* to, std::size_t count, std::int32_t zero_point);

  std::size_t row_bytes() const { return width_ * pixel_bytes_; }
  std::size_t plane_bytes() const;
  void fill(const std::byte* input, std::byte* scratch, std::size_t first, std::size_t count) const;
  void fill_plane(const std::byte* plane, std::byte* cells, std::int64_t top, std::int64_t height) const;
  void pad(std::byte* cells, std::int64_t pixels) const;

  Image image_;
  Storage cells_;
  float padding_;
  Copy copy_;
  std::size_t pixel_bytes_;
  std::size_t width_;
  std::size_t most_rows_ = 1;
};

}  // namespace tl::kernels
