#pragma once

#include "scene/outline.h"

namespace tl {

// Gives the scene's boxes and edges their text, their category and their marks. They are wired already.
void write_captions(Scene& scene, const Model& model, const Outline& outline, const ConstantChains& chains,
                    const ConstantTexts& constants);

}  // namespace tl
