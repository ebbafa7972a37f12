#include "analysis/output_kinds.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics.h"

namespace tl {
namespace {

constexpr std::int64_t shortest_side = 8;

bool is_numeric(const Tensor& tensor) { return is_real(tensor.dtype()) || is_integer(tensor.dtype()); }

bool is_whole(const Tensor& tensor) {
  for (std::size_t index = 0; index < tensor.size(); ++index) {
    if (tensor.real_at(index) != std::floor(tensor.real_at(index))) return false;
  }
  return true;
}

bool has_proportions(const ImageAxes& axes, const ImageAxes& input) {
  const double ratio = static_cast<double>(axes.width * input.height) / static_cast<double>(axes.height * input.width);
  return std::abs(ratio - 1) < 0.1;
}

bool channels_sum_to_one(const Tensor& tensor, const ImageAxes& axes) {
  for (std::int64_t y = 0; y < axes.height; ++y) {
    double sum = 0;
    for (std::int64_t map = 0; map < axes.channels; ++map) sum += tensor.real_at(axes.index_of(map, y, axes.width / 2));
    if (std::abs(sum - 1) > 0.02) return false;
  }
  return true;
}

// A matte is nearly all 0 and 1, where a grey picture is not.
bool looks_like_mask(const Tensor& tensor) {
  const Statistics statistics = statistics_of(tensor);
  if (statistics.highest < 200 && is_whole(tensor)) return true;
  if (statistics.lowest < 0 || statistics.highest > 1) return statistics.lowest < -2;
  std::size_t undecided = 0;
  for (std::size_t index = 0; index < tensor.size(); ++index)
    undecided += std::abs(tensor.real_at(index) - 0.5) < 0.4 ? 1 : 0;
  return undecided * 5 < tensor.size();
}

}  // namespace

std::vector<std::size_t> top_classes(const Tensor& scores, std::size_t count) {
  const bool is_list = std::ranges::contains(scores.shape(), static_cast<std::int64_t>(scores.size()));
  if (!is_list || scores.size() < 2 || !is_numeric(scores)) return {};
  std::vector<std::size_t> top;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const double score = scores.real_at(index);
    if (!std::isfinite(score)) return {};
    top.insert(std::ranges::find_if(top, [&](std::size_t other) { return scores.real_at(other) < score; }), index);
    if (top.size() > count) top.pop_back();
  }
  return top;
}

bool is_distribution(const Tensor& scores) {
  const Statistics statistics = statistics_of(scores);
  const double sum = statistics.mean * static_cast<double>(scores.size());
  // Eight bits round the many small scores to nothing.
  const double lost = statistics.zeros * 2 > scores.size() ? 0.5 : 0.02;
  return statistics.lowest >= 0 && statistics.highest <= 1 && sum > 1 - lost && sum < 1.1;
}

std::optional<PlanarOutput> planar_output_of(const Tensor& tensor, ChannelPlace place,
                                             const std::optional<ImageAxes>& input) {
  std::optional<ImageAxes> axes = image_axes_of(tensor.shape(), place, input ? input->place : ChannelPlace::unstated);
  if (tensor.shape().size() == 2) axes = ImageAxes{.height = tensor.shape()[0], .width = tensor.shape()[1]};
  if (!axes || tensor.size() == 0 || std::min(axes->width, axes->height) < shortest_side) return std::nullopt;
  if (!is_numeric(tensor) && tensor.dtype() != DType::boolean) return std::nullopt;
  const bool can_be_image = axes->channels == 1 || axes->channels == 3;
  if (!input) {
    if (!can_be_image || tensor.shape().size() != 4) return std::nullopt;
    return PlanarOutput{*axes, true};
  }
  if (!has_proportions(*axes, *input)) return std::nullopt;
  // Much smaller maps are features, not a class for each pixel.
  if (axes->width * 8 < input->width || axes->channels > 256) return std::nullopt;
  const bool is_mask =
      axes->channels == 1 ? looks_like_mask(tensor) : !can_be_image || channels_sum_to_one(tensor, *axes);
  return PlanarOutput{*axes, can_be_image, true, is_mask};
}

Picture picture_of(const Tensor& tensor, const ImageAxes& axes) {
  const Statistics statistics = statistics_of(tensor);
  for (const double top : {1.0, 255.0}) {
    // Networks that make pictures overshoot a little.
    const bool has_scale =
        statistics.lowest >= -0.2 * top && statistics.highest <= 1.2 * top && statistics.highest >= 0.25 * top;
    if (has_scale) return picture_of(tensor, axes, 0, top);
  }
  return picture_of(tensor, axes, statistics.lowest, statistics.highest);
}

Picture picture_of(const Tensor& tensor, const ImageAxes& axes, double black, double white) {
  const double gain = white > black ? 255 / (white - black) : 0;
  Picture picture = Picture::blank(axes.width, axes.height);
  for (std::int64_t y = 0; y < axes.height; ++y) {
    for (std::int64_t x = 0; x < axes.width; ++x) {
      std::byte* pixel = &picture.pixels[picture.offset_of(y, x)];
      for (std::int64_t color = 0; color < 3; ++color) {
        const double level = (tensor.real_at(axes.index_of(axes.channels < 3 ? 0 : color, y, x)) - black) * gain;
        pixel[color] = static_cast<std::byte>(level > 0 ? std::lround(std::min(level, 255.0)) : 0);
      }
    }
  }
  return picture;
}

std::vector<std::int32_t> classes_of(const Tensor& tensor, const ImageAxes& axes) {
  const bool holds_classes = axes.channels == 1 && is_whole(tensor);
  const double threshold = axes.channels == 1 && statistics_of(tensor).lowest < 0 ? 0 : 0.5;
  std::vector<std::int32_t> classes;
  for (std::int64_t y = 0; y < axes.height; ++y) {
    for (std::int64_t x = 0; x < axes.width; ++x) {
      const auto at = [&](std::int64_t map) { return tensor.real_at(axes.index_of(map, y, x)); };
      std::int32_t best = 0;
      for (std::int32_t map = 1; map < axes.channels; ++map) best = at(map) > at(best) ? map : best;
      if (axes.channels == 1) best = at(0) > threshold ? 1 : 0;
      classes.push_back(holds_classes ? static_cast<std::int32_t>(std::clamp(at(0), 0.0, 65535.0)) : best);
    }
  }
  return classes;
}

}  // namespace tl
