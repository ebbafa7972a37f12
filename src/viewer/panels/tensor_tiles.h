// A tensor's channels side by side, each as a small heat map.
#pragma once

#include <optional>
#include <vector>

#include "analysis/plane.h"
#include "analysis/statistics.h"
#include "core/image.h"
#include "core/model.h"
#include "viewer/ui/texture.h"

namespace tl {

// As the value's layout has them, or else as its shape and the model's first input suggest. Nothing unless it is a
// stack of maps. The value may be none.
std::optional<ImageAxes> map_axes_of(const Model& model, ValueId value, Dims dims);

class TensorTiles {
 public:
  // For another tensor.
  void start(const ImageAxes& axes);
  // Returns the plane of a tile that was pressed.
  std::optional<Plane> draw(const Tensor& tensor, const Statistics& statistics);

 private:
  struct Span {
    double lowest = 0;
    double highest = 0;
  };

  void draw_controls(const Tensor& tensor);
  void paint(const Tensor& tensor, const Statistics& statistics);
  Plane plane_of(std::int64_t map, std::size_t rank) const;

  ImageAxes axes_;
  std::int64_t first_ = 0;  // Of the page of maps in sight.
  bool shares_scale_ = false;
  bool is_stale_ = true;
  bool is_painted_dark_ = false;
  ui::Texture sheet_;
  std::vector<Span> spans_;  // Of each map of the page.
};

}  // namespace tl
