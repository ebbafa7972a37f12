// Pictures of a tensor's values.
#pragma once

#include <optional>
#include <vector>

#include "analysis/plane.h"
#include "analysis/statistics.h"
#include "core/tensor.h"
#include "scene/palette.h"

namespace tl {

// Blue below zero and orange above it, which colour-blind eyes tell apart, fading to the panel's colour at zero.
Color value_color(double value, const Statistics& statistics);

// There must be a finite element.
void draw_histogram(const Statistics& statistics, DType dtype, float plot_height);
// The histogram, and the figures under it.
void draw_statistics(const Statistics& statistics, DType dtype);

// A whole plane. Where it has more cells than are drawn, each shows the value of its block that is furthest from zero,
// so that an outlier is never averaged away.
class HeatMap {
 public:
  // Returns whether a cell was pressed; the plane's position is then that cell.
  bool draw(const Tensor& tensor, const Statistics& statistics, Plane& plane);
  // The tensor has changed.
  void forget() { sampled_.reset(); }

 private:
  void sample(const Tensor& tensor, const PlaneCells& cells);

  std::optional<Plane> sampled_;
  int rows_ = 0;
  int columns_ = 0;
  std::vector<double> values_;
};

}  // namespace tl
