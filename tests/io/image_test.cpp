#include "io/image.h"

#include "support/testing.h"

namespace tl {
namespace {

Picture greys(std::int64_t width, std::int64_t height, const std::vector<int>& levels) {
  Picture picture = Picture::blank(width, height);
  for (std::size_t index = 0; index < levels.size(); ++index) {
    std::fill_n(&picture.pixels[index * Picture::pixel_bytes], 3, static_cast<std::byte>(levels[index]));
  }
  return picture;
}

std::vector<double> levels_of(const Picture& picture, std::int64_t width, std::int64_t height, ImageFit fit) {
  return image_values(picture, {.height = height, .width = width}, {.fit = fit}).to_reals();
}

TEST_CASE("a picture is stretched, cropped or padded") {
  const Picture row = greys(4, 1, {0, 70, 140, 210});
  // The weights are 3/7, 3/7 and 1/7.
  CHECK(levels_of(row, 2, 1, ImageFit::stretch) == std::vector<double>{50, 160});
  CHECK(levels_of(greys(2, 1, {0, 200}), 4, 1, ImageFit::stretch) == std::vector<double>{0, 50, 150, 200});
  CHECK(levels_of(row, 2, 1, ImageFit::crop) == std::vector<double>{70, 140});
  CHECK(levels_of(row, 2, 3, ImageFit::pad) == std::vector<double>{0, 0, 50, 160, 0, 0});
}

TEST_CASE("mean and scale are in the order of the model's channels") {
  const Picture two{2, 1, testing::bytes_of({10, 20, 30, 255, 40, 50, 60, 255})};
  const ImageSettings settings{.is_bgr = true, .mean = {30, 0, 0}, .scale = {1, 2, 10}};
  CHECK(image_values(two, {1, 3, 1, 2, ChannelPlace::last}, settings).to_reals() ==
        std::vector<double>{0, 10, 1, 30, 25, 4});
  CHECK(image_values(two, {1, 3, 1, 2, ChannelPlace::first}, settings).to_reals() ==
        std::vector<double>{0, 30, 10, 25, 1, 4});
}

TEST_CASE("quantising rounds ties to even and saturates") {
  const Tensor reals = Tensor::of_reals(DType::float32, {4}, {0.25, 0.75, 100, -100});
  CHECK(quantized(reals, DType::int8, {0.5, 10}).to_integers() == std::vector<std::int64_t>{10, 12, 127, -128});
}

TEST_CASE("the axes of an image input follow from its shape") {
  const auto axes = [](Shape shape) { return picture_axes_of({DType::float32, std::move(shape)}, {}); };
  CHECK(axes({1, 3, 240, 320}) == ImageAxes{1, 3, 240, 320, ChannelPlace::first});
  CHECK(axes({-1, -1, -1, 3}) == ImageAxes{-1, 3, -1, -1, ChannelPlace::last});
  CHECK(axes({1, 28, 28}) == ImageAxes{1, 1, 28, 28, ChannelPlace::first});
  CHECK(axes({1, 784}) == ImageAxes{1, 1, 28, 28, ChannelPlace::last});
  CHECK(!axes({1, 32, 32, 8}));
  CHECK(!axes({-1, -1}));
}

}  // namespace
}  // namespace tl
