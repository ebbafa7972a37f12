// The results that are pictures: boxes or a mask over the input, and images.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/detections.h"
#include "analysis/output_kinds.h"
#include "viewer/panels/class_names.h"
#include "viewer/ui/texture.h"

namespace tl {

// `threshold` is the lowest score shown, as the user typed it.
void draw_detections(const Detections& detections, const ui::Texture& backdrop, const ClassNames& names,
                     std::string& threshold);

class PlanarView {
 public:
  explicit PlanarView(const PlanarOutput& output) : output_(output), shows_mask_(output.is_mask) {}

  bool shows_mask() const { return shows_mask_; }
  // Of a mask of scores; otherwise 0.
  std::size_t class_count() const {
    return output_.axes.channels > 1 ? static_cast<std::size_t>(output_.axes.channels) : 0;
  }
  // The backdrop may be empty.
  void draw(const Tensor& reals, const ui::Texture& backdrop, const ClassNames& names);

 private:
  struct Region {
    std::int32_t label;
    double share;
  };

  void make_mask(const Tensor& reals);

  PlanarOutput output_;
  bool shows_mask_;
  ui::Texture image_;
  ui::Texture mask_;
  std::vector<Region> regions_;  // The largest first.
};

}  // namespace tl
