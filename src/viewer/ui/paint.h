// Text and shapes at given places in the current window. Nothing here moves ImGui's cursor or takes input.
#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <cstdint>
#include <string_view>

#include "viewer/ui/context.h"

namespace tl::ui {

enum class Style : std::uint8_t { body, strong, small, caption, title, display, code };
enum class Align : std::uint8_t { left, center, right };

inline constexpr float corner_radius = 6;

// With no width, on one line.
ImVec2 measure(std::string_view text, Style style, float wrap_width = 0);
void draw_wrapped(ImVec2 position, std::string_view text, Style style, Color color, float wrap_width = 0);
// One line in the middle of the area's height. Returns false if it had to be cut.
bool draw_line(const ImRect& area, std::string_view text, Style style, Color color, Align align = Align::left);
// As `draw_line`, but what does not fit is taken from the middle: names differ most at their two ends.
bool draw_name(const ImRect& area, std::string_view name, Style style, Color color);

void fill(const ImRect& area, Color color, float radius = 0);
// As `fill`, for a large and opaque area: where graphics are done in software, clearing is many times cheaper.
void clear(const ImRect& area, Color color);
// For a draw list's callback that calls GL itself.
void clip_to(const ImVec4& area);
void outline(const ImRect& area, Color color, float radius = corner_radius);
// A surface that floats: a shadow, a fill and a border.
void draw_card(const ImRect& area, float radius = 8);

// Beside the area, over everything else.
void draw_tooltip(const ImRect& area, std::string_view text);

inline ImRect inset(const ImRect& area, float left, float right) {
  return {area.Min.x + left, area.Min.y, area.Max.x - right, area.Max.y};
}
inline ImRect area_at(ImVec2 position, ImVec2 size) { return {position, position + size}; }

}  // namespace tl::ui
