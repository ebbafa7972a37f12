#include <algorithm>
#include <array>
#include <utility>

#include "core/text.h"
#include "viewer/commands.h"
#include "viewer/shell/parts.h"

namespace tl {
namespace {

constexpr float bar_margin = 10;
constexpr float gap = 4;

void draw_home(Workspace& workspace, bool shows_name) {
  const ui::Interaction item = ui::place({.label = "Start page"}, {shows_name ? 124.0F : 32.0F, ui::control_height});
  draw_logo(item.area.Min + ImVec2(16, 16), 28);
  if (shows_name) ui::draw_line(ui::inset(item.area, 39, 0), "Tensorloupe", ui::Style::strong, ui::theme().text);
  if (item.is_pointed_out && !workspace.file_name.empty()) ui::draw_tooltip(item.area, "Close this file");
  if (item.was_pressed) workspace.link.tell_page(Message("close"));
}

void draw_file_name(const Workspace& workspace, float room) {
  const ui::Theme& theme = ui::theme();
  const Model& model = workspace.model;
  const std::string format(trim(printable(concat(model[model.header.title], " ", model[model.header.version]))));
  const float name_width = std::min(ui::measure(workspace.file_name, ui::Style::strong).x, room);
  const ImRect name = ui::place({.role = ui::Role::heading, .label = workspace.file_name, .value = format},
                                {name_width, ui::control_height})
                          .area;
  ui::draw_name(name, workspace.file_name, ui::Style::strong, theme.text);
  const ImRect chip = ui::area_at(name.GetTR() + ImVec2(10, 5), {ui::measure(format, ui::Style::small).x + 16, 22});
  if (chip.Max.x > name.Min.x + room) return;
  ui::fill(chip, theme.subtle, 11);
  ui::draw_line(chip, format, ui::Style::small, theme.quiet, ui::Align::center);
}

void draw_theme_menu(Workspace& workspace) {
  const bool opens = ui::icon_button("Theme", ui::theme().palette->is_dark ? ui::Icon::moon : ui::Icon::sun);
  ui::Menu menu("theme", opens, ui::last_area());
  if (!menu) return;
  constexpr std::array choices{std::pair("Follow the system", ""), std::pair("Light", "light"),
                               std::pair("Dark", "dark")};
  for (const auto& [label, theme] : choices) {
    if (menu.item(label, {}, workspace.theme_choice == theme)) {
      workspace.link.tell_page(Message("choose-theme").set("theme", theme));
    }
  }
}

}  // namespace

void draw_logo(ImVec2 center, float side) {
  ui::fill(ui::area_at(center - ImVec2(side, side) / 2, {side, side}), Palette::light().accent, side * 0.26F);
  ui::draw_icon(ui::Icon::logo, center, Color::of(0xFFFFFF), side * 0.68F);
}

void draw_top_bar(Workspace& workspace, const ImRect& area) {
  ui::fill({area.Min.x, area.Max.y - 1, area.Max.x, area.Max.y}, ui::theme().border);
  const float top = area.GetCenter().y - ui::control_height / 2;
  const ui::Button open{.icon = ui::Icon::folder, .look = ui::Look::quiet, .shows_label = area.GetWidth() > 560};
  const ui::Button save{.icon = ui::Icon::download, .look = ui::Look::quiet, .shows_label = open.shows_label};
  const float buttons_left = area.Max.x - bar_margin - 2 * (ui::control_height + gap) - ui::button_width("Open", open) -
                             (workspace.has_graph() ? ui::button_width("Export", save) + gap : 0);

  ImGui::SetCursorScreenPos({area.Min.x + bar_margin, top});
  draw_home(workspace, workspace.file_name.empty());
  if (!workspace.file_name.empty()) {
    ImGui::SameLine();
    draw_file_name(workspace, std::max(buttons_left - ImGui::GetCursorScreenPos().x - gap, 1.0F));
  }

  ImGui::SetCursorScreenPos({buttons_left, top});
  if (ui::button("Open", open)) run_command(workspace, "o");
  if (workspace.has_graph()) {
    ImGui::SameLine(0, gap);
    const bool opens = ui::button("Export", save);
    if (ui::Menu menu("export", opens, ui::last_area()); menu) add_commands(menu, workspace, Topic::exporting);
  }
  ImGui::SameLine(0, gap);
  draw_theme_menu(workspace);
  ImGui::SameLine(0, gap);
  command_button(workspace, "?");
}

}  // namespace tl
