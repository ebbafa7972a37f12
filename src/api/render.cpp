#include "api/render.h"

#include "core/error.h"
#include "scene/svg.h"

namespace tl {

std::string render_svg(const Model& model, const SceneOptions& options, const Palette& palette) {
  if (model.graphs().empty()) fail_usage("this file is a table, and has no graph to draw");
  return svg_of(build_scene(model, options), palette);
}

}  // namespace tl
