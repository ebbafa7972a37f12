// The graph's canvas, with the controls that float over it.
#pragma once

#include <string_view>
#include <vector>

#include "viewer/ui/paint.h"
#include "viewer/workspace.h"

namespace tl {

class GraphArea {
 public:
  explicit GraphArea(Workspace& workspace) : workspace_(workspace) {}

  // Takes the arrow keys; returns false for any other.
  bool press(std::string_view key);
  void draw(const ImRect& area, bool has_toolbar = true);

 private:
  // What the boxes' colours were made for.
  struct ColorKey {
    std::uint32_t scene = 0;
    std::uint32_t painting = 0;
    const Palette* palette = nullptr;

    bool operator==(const ColorKey&) const = default;
  };

  void update_colors();
  void react(const CanvasEvents& events);
  void open(const Pick& pick);
  void mirror_boxes(const ImRect& area);
  void draw_toolbar(const ImRect& area);
  // Each returns the top of the next.
  float draw_trail(const ImRect& area, float top);
  float draw_focus_note(const ImRect& area, float top);
  void draw_legend(const ImRect& area, float top);
  void draw_context_menu(bool opens);

  Workspace& workspace_;
  std::vector<Color> colors_;
  ColorKey color_key_;
};

}  // namespace tl
