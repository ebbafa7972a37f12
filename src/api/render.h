#pragma once

#include <string>

#include "core/model.h"
#include "scene/palette.h"
#include "scene/scene_options.h"

namespace tl {

// The SVG that the viewer exports. Throws `usage` for a file that holds no graph.
std::string render_svg(const Model& model, const SceneOptions& options = {}, const Palette& palette = Palette::light());

}  // namespace tl
