// Boxes in the outputs of a detector, recognised by the outputs' shapes and values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/image.h"

namespace tl {

struct Detection {
  std::array<double, 4> box;  // Left, top, right and bottom, as shares of the input's width and height.
  double score = 0;
  std::int64_t label = 0;
};

struct Detections {
  std::vector<Detection> found;  // The best first. Overlapping ones are suppressed where the model leaves that undone.
  // The outputs are offsets from anchors that are not known, so nothing was found.
  bool lacks_anchors = false;
};

// The outputs hold real numbers, not quantised ones. Nothing if they are not a detector's. docs/running.md lists the
// forms.
std::optional<Detections> detections_in(std::span<const Tensor* const> outputs, const ImageAxes& input);

}  // namespace tl
