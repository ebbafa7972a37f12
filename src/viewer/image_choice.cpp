#include "viewer/image_choice.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace tl {
namespace {

std::vector<ImagePreset> usual_presets() {
  return {{"0 to 1", "0", "255"},
          {"−1 to 1", "127.5", "127.5"},
          {"0 to 255", "0", "1"},
          {"−128 to 127", "128", "1"},
          {"ImageNet", "123.675, 116.28, 103.53", "58.395, 57.12, 57.375"},
          {"0 to 255, BGR", "0", "1", true},
          {"Caffe, BGR", "104, 117, 123", "1", true},
          {"1 to 0, for dark on light", "255", "-255"}};
}

std::array<double, 3> figures_in(std::string text, std::string_view name) {
  std::ranges::replace_if(text, [](char c) { return std::string_view(",;[]()").contains(c); }, ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  std::array<double, 3> figures{};
  for (std::size_t channel = 0; channel < figures.size(); ++channel) {
    const bool is_counted = words.size() == 1 || words.size() == figures.size();
    figures[channel] = is_counted ? parse_real(words[channel % words.size()]).value_or(NAN) : NAN;
    if (!std::isfinite(figures[channel])) {
      fail_usage("The ", name, " should be one number, or three, such as 127.5, with a point for decimals.");
    }
  }
  return figures;
}

// How far the preset's range is from what the input can hold.
double misfit_of(const ImagePreset& preset, double lowest, double highest) {
  const double mean = figures_in(preset.mean, "")[0];
  const double scale = figures_in(preset.scale, "")[0];
  return std::abs(-mean / scale - lowest) + std::abs((255 - mean) / scale - highest);
}

}  // namespace

ImageChoice::ImageChoice(const Model& model, ValueId input) : presets_(usual_presets()) {
  const Value& value = model[input];
  if (const auto axes = picture_axes_of(model.type_of(input), channel_place_of(model[value.layout])))
    place = axes->place;
  const Attributes annotations = model[value.annotations];
  const Literal* own = find_attribute(annotations, "normalization");
  const Literal* own_mean = own != nullptr ? find_attribute(own->fields, "mean") : nullptr;
  const Literal* own_scale = own != nullptr ? find_attribute(own->fields, "std") : nullptr;
  const bool has_own = own_mean != nullptr && own_scale != nullptr;
  if (has_own)
    presets_.insert(presets_.begin(), {"The model's own", literal_text(*own_mean), literal_text(*own_scale)});
  apply(presets_.front());
  if (has_own || !is_integer(value.dtype)) return;

  const bool is_quantized = value.quantization.scales.count == 1;
  if (!is_quantized) {
    apply(*std::ranges::find(presets_, value.dtype == DType::int8 ? "−128 to 127" : "0 to 255", &ImagePreset::name));
    return;
  }
  const auto real_of = [&](std::int64_t stored) {
    return static_cast<double>(stored - model[value.quantization.zero_points][0]) * model[value.quantization.scales][0];
  };
  const double lowest = real_of(lowest_of(value.dtype));
  const double highest = real_of(highest_of(value.dtype));
  apply(*std::ranges::min_element(presets_, {},
                                  [&](const ImagePreset& each) { return misfit_of(each, lowest, highest); }));
}

void ImageChoice::apply(const ImagePreset& preset) {
  mean = preset.mean;
  scale = preset.scale;
  is_bgr = preset.is_bgr;
}

const ImagePreset* ImageChoice::preset() const {
  const auto found = std::ranges::find_if(presets_, [&](const ImagePreset& each) {
    return each.mean == mean && each.scale == scale && each.is_bgr == is_bgr;
  });
  return found == presets_.end() ? nullptr : &*found;
}

ImageSettings ImageChoice::settings() const {
  return {fit, place, is_bgr, figures_in(mean, "mean"), figures_in(scale, "scale")};
}

}  // namespace tl
