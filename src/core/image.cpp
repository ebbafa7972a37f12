#include "core/image.h"

#include <algorithm>
#include <cmath>

namespace tl {
namespace {

bool counts_colors(std::int64_t size) { return size == 1 || size == 3 || size == 4; }

ChannelPlace likely_place(std::int64_t first, std::int64_t middle, std::int64_t last, ChannelPlace usual) {
  if (first == middle && middle != last) return ChannelPlace::last;
  if (middle == last && first != middle) return ChannelPlace::first;
  if (usual != ChannelPlace::unstated) return usual;
  return first < last ? ChannelPlace::first : ChannelPlace::last;
}

std::optional<ImageAxes> flat_axes_of(Dims dims) {
  constexpr std::int64_t shortest_side = 8;
  if (dims.size() != 2) return std::nullopt;
  if (std::min(dims[0], dims[1]) >= shortest_side) return ImageAxes{.height = dims[0], .width = dims[1]};
  const std::int64_t side = std::llround(std::sqrt(std::max(static_cast<double>(dims[1]), 0.0)));
  if (side < shortest_side || side > 0xFFFF || side * side != dims[1]) return std::nullopt;
  return ImageAxes{.images = dims[0], .height = side, .width = side};
}

}  // namespace

Picture Picture::blank(std::int64_t width, std::int64_t height) {
  return {width, height, Bytes(tensor_byte_size(DType::uint32, Shape{height, width}), std::byte{0xFF})};
}

ChannelPlace channel_place_of(std::string_view layout) {
  if (layout.ends_with("CHW")) return ChannelPlace::first;
  return layout.ends_with("HWC") ? ChannelPlace::last : ChannelPlace::unstated;
}

std::size_t ImageAxes::index_of(std::int64_t map, std::int64_t y, std::int64_t x) const {
  if (place == ChannelPlace::first) return static_cast<std::size_t>((map * height + y) * width + x);
  return static_cast<std::size_t>(((map / channels * height + y) * width + x) * channels + map % channels);
}

std::optional<ImageAxes> image_axes_of(Dims dims, ChannelPlace place, ChannelPlace usual) {
  if (dims.size() != 3 && dims.size() != 4) return std::nullopt;
  const std::int64_t images = dims.size() == 4 ? dims[0] : 1;
  const Dims rest = dims.last(3);
  if (place == ChannelPlace::unstated) {
    // A batch of one plane, whatever the model's habit.
    place = dims.size() == 3 && dims[0] == 1 ? ChannelPlace::first : likely_place(rest[0], rest[1], rest[2], usual);
  }
  if (place == ChannelPlace::first) return ImageAxes{images, rest[0], rest[1], rest[2], place};
  return ImageAxes{images, rest[2], rest[0], rest[1], place};
}

std::optional<ImageAxes> picture_axes_of(const TensorType& type, ChannelPlace place) {
  if (!type.shape || !(is_real(type.dtype) || is_integer(type.dtype))) return std::nullopt;
  const Dims dims = *type.shape;
  if (dims.size() != 3 && dims.size() != 4) return flat_axes_of(dims);
  const bool fits_first = counts_colors(dims[dims.size() - 3]);
  if (place == ChannelPlace::unstated && fits_first != counts_colors(dims.back())) {
    place = fits_first ? ChannelPlace::first : ChannelPlace::last;
  }
  std::optional<ImageAxes> axes = image_axes_of(dims, place);
  if (axes && axes->channels == unknown_dim && dims.size() == 4) axes->channels = 3;
  return axes && counts_colors(axes->channels) && axes->height != 0 && axes->width != 0 ? axes : std::nullopt;
}

}  // namespace tl
