#pragma once

#include <string>

#include "scene/palette.h"
#include "scene/scene.h"

namespace tl {

// A document that refers to nothing outside itself. Its labels are <text> elements.
std::string svg_of(const Scene& scene, const Palette& palette);

}  // namespace tl
