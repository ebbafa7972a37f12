// The measures of a box and of the text in it. The layout, the canvas and the SVG all take them from here.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "layout/layout.h"
#include "scene/scene.h"

namespace tl {

namespace measures {
inline constexpr std::int32_t scene_margin = 24;
inline constexpr std::int32_t header_height = 28;
inline constexpr std::int32_t row_height = 17;
inline constexpr std::int32_t rows_padding = 4;  // Above the first row and below the last.
inline constexpr std::int32_t side_padding = 10;
inline constexpr std::int32_t corner_radius = 7;
inline constexpr std::int32_t fold_offset = 4;  // Of the card that shows from behind a fold.
inline constexpr float border_width = 1;
inline constexpr float edge_width = 1.25F;
inline constexpr float boundary_width = 2.25F;
inline constexpr float arrow_half_width = 3.5F;
}  // namespace measures

enum class TextRole : std::uint8_t { title, tag, row_label, row_detail, edge_label };

float font_size(TextRole role);
inline bool is_strong(TextRole role) { return role == TextRole::title || role == TextRole::tag; }

// In IBM Plex Sans. A worker has no font to ask, so what is not ASCII is given a generous guess.
std::int32_t text_width(std::string_view text, TextRole role);

// One line of text, placed from the top left of its box or label.
struct TextRun {
  std::string_view text;
  TextRole role = TextRole::title;
  float x = 0;
  float baseline = 0;
  float anchor = 0;  // The share of the text that lies left of `x`.
};

// The least that holds the box's text.
layout::Size size_of(const Scene& scene, const Box& box);
layout::Size label_size(const Scene& scene, const Edge& edge);

// Replaces the content of `runs`.
void runs_of(const Scene& scene, const Box& box, std::vector<TextRun>& runs);
TextRun label_run(const Scene& scene, const Edge& edge);

std::int32_t corner_radius_of(const Box& box);

}  // namespace tl
