#include "api/image_input.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/output_kinds.h"
#include "core/error.h"
#include "core/quantization.h"
#include "io/image.h"

namespace tl {
namespace {

constexpr double longest_open_side = 1024;

void close_sizes(ImageAxes& axes, const Picture& picture) {
  const auto width = static_cast<double>(picture.width);
  const auto height = static_cast<double>(picture.height);
  double zoom = std::min(longest_open_side / std::max(width, height), 1.0);
  if (axes.width != unknown_dim) zoom = static_cast<double>(axes.width) / width;
  if (axes.height != unknown_dim) zoom = static_cast<double>(axes.height) / height;
  if (axes.width == unknown_dim) axes.width = std::max<std::int64_t>(std::llround(width * zoom), 1);
  if (axes.height == unknown_dim) axes.height = std::max<std::int64_t>(std::llround(height * zoom), 1);
  if (axes.images == unknown_dim) axes.images = 1;
}

Shape shape_for(const ImageAxes& axes, Dims stated, Dims made) {
  if (stated.size() > 2) return {made.end() - static_cast<std::ptrdiff_t>(stated.size()), made.end()};
  return {stated[0] == unknown_dim ? axes.images : stated[0], stated[1]};
}

}  // namespace

ImageInput image_input_of(const Model& model, ValueId input, const TensorType& type, const Picture& picture,
                          const ImageSettings& settings) {
  const Value& value = model[input];
  std::optional<ImageAxes> axes = picture_axes_of(type, settings.place);
  if (!axes) {
    fail_usage("input ", model[value.id], " is ", type_text(type),
               ", which has no place for the 1, 3 or 4 channels of a ", picture.width, "×", picture.height, " image",
               settings.place == ChannelPlace::unstated ? "" : " in this layout");
  }
  if (std::ranges::contains(settings.scale, 0.0)) fail_usage("an image cannot be divided by a scale of 0");
  close_sizes(*axes, picture);
  Tensor wanted = image_values(picture, *axes, settings);
  wanted.reshape(shape_for(*axes, *type.shape, wanted.shape()));
  if (is_real(type.dtype)) return {*axes, wanted.converted(type.dtype), wanted};

  const Quantization& quantization = value.quantization;
  if (quantization.scales.count > 1 || !quantization.offsets.empty()) {
    fail_unsupported("input ", model[value.id],
                     " has several scales, or an offset: give it an array in place of an image");
  }
  const StepSize steps = quantization.scales.empty()
                             ? StepSize{}
                             : StepSize{model[quantization.scales][0], model[quantization.zero_points][0]};
  ImageInput image{*axes, quantized(wanted, type.dtype, steps)};
  image.reals = dequantized(model, quantization, image.tensor);
  // The brightest pixel often lies one step past the range, which nobody needs to hear of.
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (std::abs(image.reals.real_at(index) - wanted.real_at(index)) > 1.5 * std::abs(steps.scale)) ++image.clipped;
  }
  return image;
}

Picture preview_of(const ImageInput& image, const ImageSettings& settings) {
  double black = INFINITY;
  double white = -INFINITY;
  for (std::size_t channel = 0; std::cmp_less(channel, std::min<std::int64_t>(image.axes.channels, 3)); ++channel) {
    for (const double level : {0.0, 255.0}) {
      black = std::min(black, (level - settings.mean[channel]) / settings.scale[channel]);
      white = std::max(white, (level - settings.mean[channel]) / settings.scale[channel]);
    }
  }
  return picture_of(image.reals, image.axes, black, white);
}

}  // namespace tl
