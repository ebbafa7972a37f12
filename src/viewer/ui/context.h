// What every widget draws with. It hangs on the current ImGui context, as ImGui's own style does.
#pragma once

#include <imgui.h>

#include <span>
#include <utility>

#include "viewer/ui/fonts.h"
#include "viewer/ui/mirror.h"
#include "viewer/ui/theme.h"

namespace tl::ui {

// What wheels, trackpads and pinches did since the last frame.
struct Gesture {
  ImVec2 pan;
  float zoom = 1;
  ImVec2 position;
};

struct Context {
  Context(std::span<Bytes> font_files, GlyphPainter painter) : fonts(font_files, std::move(painter)) {
    ImGui::GetIO().UserData = this;
  }

  Fonts fonts;
  Theme theme = Theme::light();
  Mirror mirror;
  Gesture gesture;
  bool animates = true;
  bool needs_frame = false;  // Set it while something is still moving.
};

inline Context& context() { return *static_cast<Context*>(ImGui::GetIO().UserData); }
inline const Theme& theme() { return context().theme; }

}  // namespace tl::ui
