#include "viewer/panels/form_rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "core/text.h"

namespace tl {

void draw_caption(std::string_view text, float room_at_right) {
  const float width =
      room_at_right > 0 ? ui::available_width() - room_at_right : std::min(ui::available_width() * 0.38F, 190.0F);
  const ImVec2 size(std::max(std::floor(width) - 8, 1.0F), ui::control_height);
  ui::draw_line(ui::place({.role = ui::Role::paragraph, .label = std::string(text)}, size).area, text, ui::Style::body,
                ui::theme().quiet);
  ImGui::SameLine();
}

ui::FieldEvents draw_field(std::string_view caption, std::string_view label, std::string& text, std::string_view hint) {
  draw_caption(caption);
  return ui::text_field(label, text, {.hint = hint});
}

bool draw_file(std::string_view name, ui::Icon icon) {
  const std::string shown = printable(name);
  const ImVec2 size(std::max(ui::available_width() - 40, 1.0F), ui::control_height);
  const ImRect area = ui::place({.role = ui::Role::paragraph, .label = shown}, size).area;
  ui::fill(area, ui::theme().tint(ui::theme().accent), ui::corner_radius);
  ui::draw_icon(icon, area.Min + ImVec2(17, 16), ui::theme().accent, 15);
  ui::draw_line(ui::inset(area, 34, 8), shown, ui::Style::body, ui::theme().text);
  ImGui::SameLine();
  return ui::icon_button(concat("Remove ", shown), ui::Icon::close);
}

std::string short_number_text(double number) {
  std::array<char, 24> digits{};
  const bool is_plain = std::abs(number) >= 999.5 && std::abs(number) < 1e7;
  std::snprintf(digits.data(), digits.size(), is_plain ? "%.0f" : "%.3g", number + 0.0);
  return digits.data();
}

std::string percent_text(double share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : concat(std::round(share * 1000) / 10, "%");
}

std::string duration_text(double milliseconds) {
  return milliseconds < 999.5 ? concat(short_number_text(std::round(milliseconds * 1000) / 1000), " ms")
                              : concat(short_number_text(milliseconds / 1000), " s");
}

}  // namespace tl
