// Tensors that are pictures or stacks of feature maps, and how a picture is made into one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/tensor.h"

namespace tl {

// Rows from the top, each pixel as red, green, blue and alpha.
struct Picture {
  static constexpr std::size_t pixel_bytes = 4;

  std::int64_t width = 0;
  std::int64_t height = 0;
  Bytes pixels;

  // White and opaque. Throws `over_limit` past limits::tensor_bytes.
  static Picture blank(std::int64_t width, std::int64_t height);
  std::size_t offset_of(std::int64_t y, std::int64_t x) const {
    return static_cast<std::size_t>(y * width + x) * pixel_bytes;
  }
};

enum class ChannelPlace : std::uint8_t { unstated, first, last };

// Of a layout such as "NCHW".
ChannelPlace channel_place_of(std::string_view layout);

// A size may be unknown_dim.
struct ImageAxes {
  std::int64_t images = 1;
  std::int64_t channels = 1;
  std::int64_t height = 1;
  std::int64_t width = 1;
  ChannelPlace place = ChannelPlace::last;

  // Counts the channels of all images in turn.
  std::size_t index_of(std::int64_t map, std::int64_t y, std::int64_t x) const;
  bool operator==(const ImageAxes&) const = default;
};

// For ranks 3 and 4. Where the place is unstated, the two equal sizes are height and width; failing that, `usual`
// decides, and then the smaller end is the channels.
std::optional<ImageAxes> image_axes_of(Dims dims, ChannelPlace place, ChannelPlace usual = ChannelPlace::unstated);
// For an input that can take a picture: it has 1, 3 or 4 channels, or it is one grey square, perhaps flattened.
std::optional<ImageAxes> picture_axes_of(const TensorType& type, ChannelPlace place);

enum class ImageFit : std::uint8_t {
  stretch,  // Changes the proportions.
  crop,     // Keeps the middle.
  pad,      // Keeps it all, between black bars.
};

// A pixel from 0 to 255 becomes (pixel - mean) / scale. The figures are in the order of the model's channels.
struct ImageSettings {
  ImageFit fit = ImageFit::stretch;
  ChannelPlace place = ChannelPlace::unstated;
  bool is_bgr = false;
  std::array<double, 3> mean{0, 0, 0};
  std::array<double, 3> scale{1, 1, 1};

  bool operator==(const ImageSettings&) const = default;
};

}  // namespace tl
