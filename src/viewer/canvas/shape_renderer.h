// Draws cards and strips with the shaders of shaders/, in three instanced calls, from within an ImGui draw list.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <vector>

#include "scene/palette.h"

namespace tl::canvas {

// Both are vertex data, in pixels of the framebuffer.
struct Card {
  ImVec2 min;
  ImVec2 max;
  float radius = 0;
  float header_height = 0;
  float border_width = 0;
  float shadow_blur = 0;
  Color header;
  Color body;
  Color border;
  Color shadow;
};

struct Strip {
  ImVec2 from;
  ImVec2 to;
  float first_half_width = 0;
  float last_half_width = 0;
  ImVec2 axis;
  Color color;
};

// Drawn in the order of its members.
struct Shapes {
  std::vector<Strip> curves;
  std::vector<Strip> lines;
  std::vector<Card> cards;

  void clear();
};

class ShapeRenderer {
 public:
  ShapeRenderer();
  ~ShapeRenderer();
  ShapeRenderer(const ShapeRenderer&) = delete;
  ShapeRenderer& operator=(const ShapeRenderer&) = delete;

  // The shapes must stay as they are until ImGui has rendered the list.
  void add_to(ImDrawList& list, const Shapes& shapes) const;

 private:
  struct Pipeline {
    unsigned program = 0;
    unsigned vertex_array = 0;
    unsigned buffer = 0;
    int framebuffer_size = -1;
    int steps = -1;
  };

  static Pipeline make_pipeline(const char* name, unsigned color_count);
  void make_pipelines() const;
  void draw(const Shapes& shapes, const ImVec4& clip) const;

  // Made again on their first use in a restored WebGL context.
  mutable Pipeline cards_;
  mutable Pipeline strips_;
  mutable std::uint32_t graphics_number_ = 0;
};

}  // namespace tl::canvas
