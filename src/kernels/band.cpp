#include "kernels/band.h"

#include <cstring>

#include "kernels/simd.h"

namespace tl::kernels {
namespace {

constexpr std::size_t wanted_bytes = std::size_t{24} << 10U;
// A band is worth at least this many uses of each weight.
constexpr std::size_t least_pixels = 48;
constexpr double most_bytes = 0x1p28;

// How many input positions lie under so many neighbouring windows.
template <class Number>
Number extent(const WindowAxis& axis, Number outputs) {
  return (outputs - 1) * static_cast<Number>(axis.stride) +
         static_cast<Number>(axis.kernel - 1) * static_cast<Number>(axis.dilation) + 1;
}

template <class From, class To>
void copy_cells(const std::byte* from, std::byte* to, std::size_t count, std::int32_t zero_point) {
  if constexpr (std::is_same_v<From, float>) {
    std::memcpy(to, from, count * sizeof(float));
  } else {
    using Whole = std::conditional_t<std::is_same_v<To, float>, std::int32_t, To>;
    constexpr std::size_t width = 16 / sizeof(To);
    std::size_t i = 0;
#pragma clang loop unroll_count(2)
    for (; i + width <= count; i += width) {
      VectorOf<From, width> values;
      std::memcpy(&values, from + i * sizeof(From), sizeof values);
      const auto centered = __builtin_convertvector(values, VectorOf<Whole, width>) - static_cast<Whole>(zero_point);
      store(to + i * sizeof(To), __builtin_convertvector(centered, VectorOf<To, width>));
    }
#pragma clang loop vectorize(disable) unroll(disable)
    for (; i < count; ++i)
      store(to + i * sizeof(To), static_cast<To>(load<From>(from + i * sizeof(From)) - zero_point));
  }
}

}  // namespace

bool Band::serves(const Image& image) {
  constexpr std::int64_t largest = std::int64_t{1} << 28;
  const auto& [depth, height, width] = image.window.axes;
  for (const WindowAxis& axis : image.window.axes) {
    if (std::max({axis.stride, axis.dilation, axis.pad_before, -axis.pad_before}) > largest) return false;
  }
  const double pixels =
      static_cast<double>(depth.kernel) * extent(height, 1.0) * extent(width, static_cast<double>(width.output));
  const double image_pixels =
      static_cast<double>(depth.input) * static_cast<double>(height.input) * static_cast<double>(width.input);
  return image.channels > 0 && pixels <= 16 * image_pixels + 4096 &&
         pixels * static_cast<double>(image.channels * lane_bytes) <= most_bytes;
}

Band::Band(const Image& image, Storage cells, float padding)
    : image_(image),
      cells_(cells),
      padding_(padding),
      copy_(with_element(image.storage,
                         [&]<class From> {
                           if (cells == Storage::uint8) return copy_cells<std::uint8_t, std::uint8_t>;
                           return cells == Storage::float32 ? copy_cells<From, float> : copy_cells<From, std::int16_t>;
                         })),
      pixel_bytes_(image.channels * size_of(cells)),
      width_(extent(image.window.axes[2], row_pixels())) {
  const WindowAxis& height = image.window.axes[1];
  const double step = static_cast<double>(row_bytes()) * static_cast<double>(height.stride);
  // Neighbouring bands overlap by a window's height, which should be the smaller part of each.
  const double overlap = (extent(height, 1.0) - 1) / static_cast<double>(height.stride);
  const double wanted = std::max({wanted_bytes / step, 2 * overlap, least_pixels / static_cast<double>(row_pixels())});
  const double rows = std::min(wanted, most_bytes / step / static_cast<double>(image.window.axes[0].kernel));
  const auto bands =
      std::max<std::int64_t>(height.output / std::max<std::int64_t>(static_cast<std::int64_t>(rows), 1), 1);
  most_rows_ = static_cast<std::size_t>((height.output + bands - 1) / bands);
}

std::size_t Band::plane_bytes() const { return extent(image_.window.axes[1], most_rows_) * row_bytes(); }

std::size_t Band::scratch_bytes() const {
  return rounded_up(plane_bytes() * static_cast<std::size_t>(image_.window.axes[0].kernel), line_bytes) + line_bytes;
}

std::vector<std::uint32_t> Band::tap_offsets(std::size_t joined) const {
  const auto& [depth, height, width] = image_.window.axes;
  std::vector<std::uint32_t> offsets;
  for (std::int64_t z = 0; z < depth.kernel; ++z) {
    for (std::int64_t y = 0; y < height.kernel; ++y) {
      for (std::int64_t x = 0; x < width.kernel; x += static_cast<std::int64_t>(joined)) {
        offsets.push_back(static_cast<std::uint32_t>(z * plane_bytes() + y * height.dilation * row_bytes() +
                                                     x * width.dilation * pixel_bytes_));
      }
    }
  }
  return offsets;
}

void Band::pad(std::byte* cells, std::int64_t pixels) const {
  const std::size_t size = static_cast<std::size_t>(pixels) * pixel_bytes_;
  if (size == 0) return;
  if (padding_ == 0 || cells_ == Storage::uint8) {
    std::memset(cells, static_cast<int>(padding_), size);
  } else {
    std::fill_n(reinterpret_cast<float*>(cells), size / sizeof(float), padding_);
  }
}

void Band::fill(const std::byte* input, std::byte* scratch, std::size_t first, std::size_t count) const {
  const auto& [depth, height, width] = image_.window.axes;
  const auto row = static_cast<std::int64_t>(first);
  const std::int64_t plane = row / height.output;
  const auto rows = extent(height, static_cast<std::int64_t>(count));
  const auto input_plane =
      static_cast<std::size_t>(height.input * width.input) * image_.channels * size_of(image_.storage);
  for (std::int64_t tap = 0; tap < depth.kernel; ++tap, scratch += plane_bytes()) {
    const std::int64_t z = plane % depth.output * depth.stride + tap * depth.dilation - depth.pad_before;
    if (z < 0 || z >= depth.input) {
      pad(scratch, rows * static_cast<std::int64_t>(width_));
    } else {
      fill_plane(input + static_cast<std::size_t>(plane / depth.output * depth.input + z) * input_plane, scratch,
                 row % height.output * height.stride - height.pad_before, rows);
    }
  }
}

void Band::fill_plane(const std::byte* plane, std::byte* cells, std::int64_t top, std::int64_t height) const {
  const WindowAxis& across = image_.window.axes[2];
  const auto width = static_cast<std::int64_t>(width_);
  const std::int64_t left = std::clamp<std::int64_t>(across.pad_before, 0, width);
  std::int64_t inside = std::clamp<std::int64_t>(across.input + across.pad_before, left, width) - left;
  const std::int64_t first = std::clamp<std::int64_t>(-top, 0, height);
  std::int64_t end = inside == 0 ? first : std::clamp(image_.window.axes[1].input - top, first, height);
  if (inside == width && inside == across.input && first < end) {
    inside *= end - first;
    end = first + 1;
  }
  const std::size_t input_pixel = image_.channels * size_of(image_.storage);
  std::int64_t done = 0;
  for (std::int64_t y = first; y < end; ++y) {
    const std::int64_t start = y * width + left;
    pad(cells + static_cast<std::size_t>(done) * pixel_bytes_, start - done);
    copy_(plane + static_cast<std::size_t>((top + y) * across.input + left - across.pad_before) * input_pixel,
          cells + static_cast<std::size_t>(start) * pixel_bytes_, static_cast<std::size_t>(inside) * image_.channels,
          image_.zero_point);
    done = start + inside;
  }
  pad(cells + static_cast<std::size_t>(done) * pixel_bytes_, height * width - done);
}

}  // namespace tl::kernels
