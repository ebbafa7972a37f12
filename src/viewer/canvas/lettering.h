#pragma once

#include <imgui.h>

#include "scene/palette.h"
#include "scene/typography.h"
#include "viewer/canvas/graph_canvas.h"

namespace tl::canvas {

// Sets a scene's text at any zoom. Glyphs are rasterised for the screen's own pixels and stand on a row of them,
// which ImGui's own text, on whole CSS pixels and in whole sizes, does not.
class Lettering {
 public:
  Lettering(const CanvasFrame& frame, float zoom, float pixel_ratio)
      : frame_(frame), zoom_(zoom), pixel_ratio_(pixel_ratio) {}

  // Text fades as it becomes too small to read.
  float opacity(TextRole role) const;
  // `corner` is that of the run's box or label, in pixels of the framebuffer.
  void write(const TextRun& run, ImVec2 corner, Color color) const;

 private:
  const CanvasFrame& frame_;
  float zoom_;
  float pixel_ratio_;
};

}  // namespace tl::canvas
