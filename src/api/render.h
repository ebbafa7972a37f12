#pragma once

#include <string>

#include "formats/document.h"
#include "scene/palette.h"
#include "scene/scene.h"

namespace tl {

// Reads the scalars and short lists of integers among the constants. Those that cannot be read are left out.
ConstantTexts small_constants_of(const Document& document);

// The SVG that the viewer exports. Throws `usage` for a file that holds no graph.
std::string render_svg(const Model& model, const SceneOptions& options = {}, const Palette& palette = Palette::light(),
                       const ConstantTexts& constants = {});

}  // namespace tl
