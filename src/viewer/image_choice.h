// How the user wants a picture turned into an input.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.h"
#include "core/model.h"

namespace tl {

struct ImagePreset {
  std::string_view name;
  std::string mean;
  std::string scale;
  bool is_bgr = false;
};

// Mean and scale are kept as they were typed.
class ImageChoice {
 public:
  ImageChoice() = default;
  // Starts with the model's own preset; or else the one whose range a quantised input has.
  ImageChoice(const Model& model, ValueId input);

  ImageFit fit = ImageFit::stretch;
  ChannelPlace place = ChannelPlace::unstated;
  bool is_bgr = false;
  std::string mean;
  std::string scale;

  std::span<const ImagePreset> presets() const { return presets_; }
  void apply(const ImagePreset& preset);
  // Null where the figures are the user's own.
  const ImagePreset* preset() const;
  // Throws `usage` unless mean and scale are one or three numbers each.
  ImageSettings settings() const;

 private:
  std::vector<ImagePreset> presets_;
};

}  // namespace tl
