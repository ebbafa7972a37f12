#pragma once

#include "analysis/plane.h"
#include "analysis/statistics.h"
#include "core/tensor.h"
#include "viewer/ui/paint.h"

namespace tl {

// The values of one plane, filling the rest of the region. It scrolls by whole cells, counted in integers, so any size
// is reached exactly; its place is the plane's position.
class TensorGrid {
 public:
  void draw(const Tensor& tensor, const Statistics& statistics, Plane& plane);

 private:
  ImVec2 unspent_;  // Cells that were scrolled but do not yet make a whole one.
};

}  // namespace tl
