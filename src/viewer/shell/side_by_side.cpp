#include "viewer/shell/side_by_side.h"

#include <cmath>

#include "core/text.h"

namespace tl {
namespace {

constexpr float bar_height = 40;
constexpr float narrowest_for_two = 520;

void draw_title(Comparison& comparison, Side side, const ImRect& area) {
  const ui::Theme& theme = ui::theme();
  const Workspace& workspace = comparison.workspace(side);
  const bool is_active = comparison.active_side == side;
  ImGui::SetCursorScreenPos(area.Min);
  const ui::Interaction item =
      ui::place({.label = concat("Model ", name_of(side)), .value = workspace.file_name, .is_on = is_active},
                ImMax(area.GetSize(), {1, 1}));
  const ImRect badge = ui::area_at(area.Min + ImVec2(12, 10), {20, 20});
  ui::fill(badge, is_active ? theme.accent : theme.subtle, 5);
  ui::draw_line(badge, name_of(side), ui::Style::caption, is_active ? theme.on_accent : theme.quiet, ui::Align::center);
  ui::draw_name(ui::inset(area, 40, 4), workspace.file_name, ui::Style::body,
                is_active || item.is_hovered ? theme.text : theme.quiet);
  if (item.is_pointed_out) {
    const Model& model = workspace.model;
    ui::draw_tooltip(area, concat(side == Side::a ? "The reference: " : "Held against A: ", workspace.file_name, ", ",
                                  printable(concat(model[model.header.title], " ", model[model.header.version]))));
  }
  if (item.was_pressed) comparison.active_side = side;
}

void draw_bar(Comparison& comparison, const ImRect& area, float middle) {
  constexpr float buttons_width = 2 * ui::control_height + 6;
  ui::fill({area.Min.x, area.Max.y - 1, area.Max.x, area.Max.y}, ui::theme().border);
  draw_title(comparison, Side::a, {area.Min, {middle, area.Max.y}});
  draw_title(comparison, Side::b, {{middle, area.Min.y}, area.Max - ImVec2(buttons_width, 0)});
  ImGui::SetCursorScreenPos(area.GetTR() + ImVec2(-buttons_width, 4));
  if (ui::icon_button("Swap A and B", ui::Icon::swap)) comparison.tell_page("swap");
  ImGui::SameLine(0, 0);
  if (ui::icon_button("Close B", ui::Icon::close)) comparison.tell_page("close");
}

void draw_half(Comparison& comparison, Side side, Pane& pane, const ImRect& area, bool has_toolbar) {
  const bool is_pressed = ImGui::IsMouseClicked(ImGuiMouseButton_Left) || ImGui::IsMouseClicked(ImGuiMouseButton_Right);
  if (is_pressed && area.Contains(ImGui::GetMousePos()) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    comparison.active_side = side;
  }
  ImGui::PushID(static_cast<int>(side));
  pane.graph_area.draw(area, has_toolbar);
  ImGui::PopID();
}

}  // namespace

void draw_side_by_side(Comparison& comparison, Pane& first, Pane& second, const ImRect& area) {
  const bool has_room = area.GetWidth() >= narrowest_for_two;
  const float middle = std::floor(area.GetCenter().x - (has_room ? 0 : ui::control_height));
  const ImRect graphs(area.Min + ImVec2(0, bar_height), area.Max);
  draw_bar(comparison, {area.Min, graphs.GetTR()}, middle);
  if (!has_room) {
    const Side side = comparison.active_side;
    return draw_half(comparison, side, side == Side::a ? first : second, graphs, true);
  }
  ui::fill({middle, area.Min.y, middle + 1, area.Max.y}, ui::theme().border);
  draw_half(comparison, Side::a, first, {graphs.Min, {middle, graphs.Max.y}}, true);
  draw_half(comparison, Side::b, second, {{middle + 1, graphs.Min.y}, graphs.Max}, false);
}

}  // namespace tl
