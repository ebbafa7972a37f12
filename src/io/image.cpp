#include "io/image.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tl {
namespace {

constexpr std::size_t colors = 3;

// The pixels of the source that make one of the result, along one axis.
struct Taps {
  std::int64_t first;
  std::vector<float> weights;
};

// How one axis is mapped: `length` of the source from `start`, onto `count` pixels of the result from `offset`.
struct Stretch {
  double start;
  double length;
  std::int64_t offset;
  std::int64_t count;
};

Stretch stretch_of(std::int64_t from, std::int64_t to, ImageFit fit, double zoom) {
  const auto whole = static_cast<double>(from);
  if (fit == ImageFit::crop) {
    const double length = std::min(static_cast<double>(to) / zoom, whole);
    return {(whole - length) / 2, length, 0, to};
  }
  const std::int64_t count = fit == ImageFit::pad ? std::clamp<std::int64_t>(std::llround(whole * zoom), 1, to) : to;
  return {0, whole, (to - count) / 2, count};
}

std::vector<Taps> taps_of(const Stretch& stretch, std::int64_t source_size) {
  const double step = stretch.length / static_cast<double>(stretch.count);
  const double reach = std::max(step, 1.0);
  std::vector<Taps> all;
  for (std::int64_t index = 0; index < stretch.count; ++index) {
    const double center = stretch.start + (static_cast<double>(index) + 0.5) * step;
    Taps& taps = all.emplace_back(std::max<std::int64_t>(std::llround(center - reach), 0));
    const std::int64_t end = std::min<std::int64_t>(std::llround(center + reach), source_size);
    float sum = 0;
    for (std::int64_t at = taps.first; at < end; ++at) {
      const double distance = std::abs(static_cast<double>(at) + 0.5 - center) / reach;
      sum += taps.weights.emplace_back(static_cast<float>(std::max(1 - distance, 0.0)));
    }
    for (float& weight : taps.weights) weight /= sum;
  }
  return all;
}

double channel_of(const std::byte* pixel, std::int64_t channel, const ImageAxes& axes, bool is_bgr) {
  const auto at = [&](std::int64_t index) { return std::to_integer<int>(pixel[index]); };
  if (axes.channels == 1) return std::round(0.299 * at(0) + 0.587 * at(1) + 0.114 * at(2));
  return at(is_bgr && channel < 3 ? 2 - channel : channel);
}

}  // namespace

Picture resized(const Picture& picture, std::int64_t width, std::int64_t height, ImageFit fit) {
  const double across = static_cast<double>(width) / static_cast<double>(picture.width);
  const double down = static_cast<double>(height) / static_cast<double>(picture.height);
  const double zoom = fit == ImageFit::crop ? std::max(across, down) : std::min(across, down);
  const Stretch columns = stretch_of(picture.width, width, fit, zoom);
  const Stretch rows = stretch_of(picture.height, height, fit, zoom);

  Picture result = Picture::blank(width, height);
  for (std::size_t at = 0; at < result.pixels.size(); at += Picture::pixel_bytes) {
    std::fill_n(result.pixels.data() + at, colors, std::byte{0});
  }
  const std::vector<Taps> column_taps = taps_of(columns, picture.width);
  std::vector<float> line(picture.offset_of(1, 0));
  std::int64_t y = rows.offset;
  for (const Taps& row : taps_of(rows, picture.height)) {
    std::ranges::fill(line, 0.0F);
    const std::byte* source = picture.pixels.data() + picture.offset_of(row.first, 0);
    for (const float weight : row.weights) {
      for (float& sum : line) sum += weight * std::to_integer<std::uint8_t>(*source++);
    }
    std::byte* pixel = result.pixels.data() + result.offset_of(y++, columns.offset);
    for (const Taps& column : column_taps) {
      for (std::size_t color = 0; color < colors; ++color) {
        const float* first = line.data() + picture.offset_of(0, column.first) + color;
        float sum = 0.5F;
        for (std::size_t tap = 0; tap < column.weights.size(); ++tap) {
          sum += column.weights[tap] * first[tap * Picture::pixel_bytes];
        }
        pixel[color] = std::byte{static_cast<std::uint8_t>(std::min(sum, 255.0F))};
      }
      pixel += Picture::pixel_bytes;
    }
  }
  return result;
}

Tensor image_values(const Picture& picture, const ImageAxes& axes, const ImageSettings& settings) {
  const auto& [images, channels, height, width, place] = axes;
  Tensor tensor(DType::float32, place == ChannelPlace::first ? Shape{images, channels, height, width}
                                                             : Shape{images, height, width, channels});
  const Picture fitted = resized(picture, width, height, settings.fit);
  const auto values = tensor.elements<float>();
  for (std::int64_t map = 0; map < images * channels; ++map) {
    const auto figure = static_cast<std::size_t>(map % channels) % colors;
    for (std::int64_t y = 0; y < height; ++y) {
      for (std::int64_t x = 0; x < width; ++x) {
        const double level = channel_of(&fitted.pixels[fitted.offset_of(y, x)], map % channels, axes, settings.is_bgr);
        values[axes.index_of(map, y, x)] = static_cast<float>((level - settings.mean[figure]) / settings.scale[figure]);
      }
    }
  }
  return tensor;
}

Tensor quantized(const Tensor& reals, DType dtype, StepSize steps) {
  Tensor stored(dtype, reals.shape());
  for (std::size_t index = 0; index < stored.size(); ++index) {
    stored.set_real(index, std::nearbyint(reals.real_at(index) / steps.scale) + static_cast<double>(steps.zero_point));
  }
  return stored;
}

}  // namespace tl
