#include "viewer/ui/paint.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/text.h"

namespace tl::ui {
namespace {

struct Face {
  ImFont* font;
  float size;  // Of a line.
};

Face face_of(Style style) {
  const Fonts& fonts = context().fonts;
  switch (style) {
    case Style::body: break;
    case Style::strong: return {fonts.strong, 18};
    case Style::small: return {fonts.regular, 16};
    case Style::caption: return {fonts.strong, 14};
    case Style::title: return {fonts.strong, 23};
    case Style::display: return {fonts.strong, 44};
    case Style::code: return {fonts.code, 16};
  }
  return {fonts.regular, 18};
}

void add_text(ImDrawList& list, ImVec2 position, std::string_view text, Style style, Color color, float wrap_width) {
  const auto [font, size] = face_of(style);
  // ImGui rounds the ascent up, which leaves the letters below the middle of their line.
  position.y -= 1;
  if (!text.empty())
    list.AddText(font, size, position, packed(color), text.data(), text.data() + text.size(), wrap_width);
}

}  // namespace

ImVec2 measure(std::string_view text, Style style, float wrap_width) {
  const auto [font, size] = face_of(style);
  if (text.empty()) return {0, size};
  const ImVec2 extent = font->CalcTextSizeA(size, FLT_MAX, wrap_width, text.data(), text.data() + text.size());
  return {std::ceil(extent.x), extent.y};
}

void draw_wrapped(ImVec2 position, std::string_view text, Style style, Color color, float wrap_width) {
  add_text(*ImGui::GetWindowDrawList(), position, text, style, color, wrap_width);
}

bool draw_line(const ImRect& area, std::string_view text, Style style, Color color, Align align) {
  const ImVec2 extent = measure(text, style);
  const float top = std::round(area.GetCenter().y - extent.y / 2);
  const float slack = area.GetWidth() - extent.x;
  if (slack >= 0) {
    const float offset = align == Align::left ? 0 : align == Align::right ? slack : slack / 2;
    draw_wrapped({area.Min.x + offset, top}, text, style, color);
    return true;
  }
  const float room = area.GetWidth() - measure("…", style).x;
  if (room <= 0) return text.empty();
  const auto [font, size] = face_of(style);
  const char* cut = nullptr;
  font->CalcTextSizeA(size, room, 0, text.data(), text.data() + text.size(), &cut);
  draw_wrapped({area.Min.x, top}, concat(std::string_view(text.data(), cut), "…"), style, color);
  return false;
}

void fill(const ImRect& area, Color color, float radius) {
  ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, packed(color), radius);
}

void outline(const ImRect& area, Color color, float radius) {
  ImGui::GetWindowDrawList()->AddRect(area.Min, area.Max, packed(color), radius);
}

void draw_card(const ImRect& area, float radius) {
  for (const float spread : {1.0F, 2.5F, 4.5F}) {
    const ImRect shadow(area.Min - ImVec2(spread, spread - 2), area.Max + ImVec2(spread, spread + 2));
    fill(shadow, Color::of(0x000000, theme().palette->is_dark ? 18 : 5), radius + spread);
  }
  fill(area, theme().raised, radius);
  outline(area, theme().border, radius);
}

void draw_tooltip(const ImRect& area, std::string_view text) {
  const ImGuiIO& io = ImGui::GetIO();
  constexpr ImVec2 padding(10, 6);
  constexpr float gap = 6;
  const std::string shown = shortened(text, 600);
  const float wrap_width = std::min(320.0F, io.DisplaySize.x - 2 * (padding.x + gap));
  const ImVec2 size = measure(shown, Style::small, wrap_width) + padding * 2;
  const bool fits_below = area.Max.y + size.y + 2 * gap <= io.DisplaySize.y;
  const ImVec2 wanted(area.GetCenter().x - size.x / 2, fits_below ? area.Max.y + gap : area.Min.y - gap - size.y);
  const ImVec2 corner = ImFloor(ImMax(ImMin(wanted, io.DisplaySize - size - ImVec2(gap, gap)), ImVec2(gap, gap)));

  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(corner, corner + size, packed(Color::of(theme().palette->is_dark ? 0x414A59 : 0x222938)),
                     corner_radius);
  add_text(list, corner + padding, shown, Style::small, Color::of(0xF4F6FA), wrap_width);
  Mirror& mirror = context().mirror;
  mirror.add(mirror.id_for("tooltip"), {.role = Role::tooltip, .label = shown}, area_at(corner, size));
}

}  // namespace tl::ui
