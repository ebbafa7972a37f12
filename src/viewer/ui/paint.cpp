#include "viewer/ui/paint.h"

#include <GLES3/gl3.h>

#include <algorithm>
#include <cmath>
#include <cstring>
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

// Takes the next line from the text. ImGui's own wrapping would also break after a full stop, in the middle of a
// number.
std::string_view take_line(std::string_view& text, const Face& face, float wrap_width) {
  std::string_view line = text.substr(0, text.find('\n'));
  const char* cut = line.data() + line.size();
  if (wrap_width > 0) face.font->CalcTextSizeA(face.size, wrap_width + 0.5F, 0, line.data(), cut, &cut);
  auto length = static_cast<std::size_t>(cut - line.data());
  if (length < line.size()) {
    const std::size_t space = line.rfind(' ', length);
    const std::size_t joint = line.substr(0, length).find_last_of("/_:,");
    if (space != std::string_view::npos && space > 0) {
      length = space;
    } else if (joint != std::string_view::npos && joint > length / 2) {
      length = joint + 1;
    } else if (length == 0) {
      length = ImTextCountUtf8BytesFromChar(line.data(), line.data() + line.size());
    }
  }
  line = line.substr(0, length);
  text.remove_prefix(length);
  if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

void add_text(ImDrawList& list, ImVec2 position, std::string_view text, Style style, Color color, float wrap_width) {
  const Face face = face_of(style);
  // ImGui rounds the ascent up, which leaves the letters below the middle of their line.
  for (position.y -= 1; !text.empty(); position.y += face.size) {
    // Lines are measured and broken before this, by their letters one by one, which are no narrower than when joined.
    const std::string line = context().fonts.runs.replaced(take_line(text, face, wrap_width));
    list.AddText(face.font, face.size, position, packed(color), line.data(), line.data() + line.size());
  }
}

}  // namespace

ImVec2 measure(std::string_view text, Style style, float wrap_width) {
  const Face face = face_of(style);
  ImVec2 extent(0, text.empty() ? face.size : 0);
  for (; !text.empty(); extent.y += face.size) {
    const std::string_view line = take_line(text, face, wrap_width);
    const float width = face.font->CalcTextSizeA(face.size, FLT_MAX, 0, line.data(), line.data() + line.size()).x;
    extent.x = std::max(extent.x, std::ceil(width));
  }
  return extent;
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

bool draw_name(const ImRect& area, std::string_view name, Style style, Color color) {
  if (measure(name, style).x <= area.GetWidth()) return draw_line(area, name, style, color);
  const char* const end = name.data() + name.size();
  const char* tail = end;
  float tail_width = 0;
  while (tail > name.data()) {
    const char* longer = ImTextFindPreviousUtf8Codepoint(name.data(), tail);
    const float width = measure({longer, end}, style).x;
    if (width > area.GetWidth() * 0.45F) break;
    tail = longer;
    tail_width = width;
  }
  const auto [font, size] = face_of(style);
  const float room = std::max(area.GetWidth() - tail_width - measure("…", style).x, 0.0F);
  const char* cut = name.data();
  font->CalcTextSizeA(size, room, 0, name.data(), tail, &cut);
  draw_line(area, concat(std::string_view(name.data(), cut), "…", std::string_view(tail, end)), style, color);
  return false;
}

void fill(const ImRect& area, Color color, float radius) {
  ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, packed(color), radius);
}

void clear(const ImRect& area, Color color) {
  const auto clear_clip = [](const ImDrawList*, const ImDrawCmd* command) {
    ImU32 stored = 0;
    std::memcpy(&stored, command->UserCallbackData, sizeof stored);
    const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(stored);
    clip_to(command->ClipRect);
    glClearColor(parts.x, parts.y, parts.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(area.Min, area.Max, true);
  list.AddCallback(clear_clip, &color, sizeof color);
  list.PopClipRect();
}

void clip_to(const ImVec4& area) {
  const ImDrawData& data = *ImGui::GetDrawData();
  // Rounded as ImGui's back end rounds its viewport.
  const auto pixels = [&](float length) { return static_cast<GLint>(length * data.FramebufferScale.x); };
  glScissor(pixels(area.x), pixels(data.DisplaySize.y) - pixels(area.w), pixels(area.z) - pixels(area.x),
            pixels(area.w) - pixels(area.y));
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
