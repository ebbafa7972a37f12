// The colours of everything around the graph.
#pragma once

#include <imgui.h>

#include <bit>

#include "core/model_records.h"
#include "scene/palette.h"

namespace tl::ui {

struct Theme {
  const Palette* palette;  // Of the graph.
  Color panel;
  Color raised;  // Menus, cards and whatever else floats.
  Color subtle;  // Fields, and what the pointer is over.
  Color border;
  Color text;
  Color quiet;
  Color faint;  // Defaults and what is disabled.
  Color accent;
  Color on_accent;
  Color error;
  Color warning;
  Color good;

  static Theme light();
  static Theme dark();

  Color color_of(Severity severity) const;
  // A wash of the colour, to lie behind text.
  Color tint(Color color) const;
  // Sets ImGui's own colours and sizes.
  void apply() const;
};

inline ImU32 packed(Color color) { return std::bit_cast<ImU32>(color); }

}  // namespace tl::ui
