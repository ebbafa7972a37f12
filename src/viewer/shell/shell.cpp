#include "viewer/shell/shell.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "viewer/commands.h"
#include "viewer/describe.h"
#include "viewer/shell/parts.h"

namespace tl {
namespace {

constexpr float top_bar_height = 48;
constexpr float tabs_width = 68;
constexpr float tabs_height = 54;

void draw_badge(ImVec2 center, std::size_t count) {
  const std::string text = count > 99 ? "99+" : concat(count);
  const float half_width = std::max(ui::measure(text, ui::Style::caption).x / 2 + 4, 7.0F);
  const ImRect area(center - ImVec2(half_width, 7), center + ImVec2(half_width, 7));
  ui::fill(area, ui::theme().error, 7);
  ui::draw_line(area, text, ui::Style::caption, ui::theme().on_accent, ui::Align::center);
}

bool draw_tab(const Panel& panel, ImVec2 size, bool is_shown) {
  const ui::Theme& theme = ui::theme();
  const PanelLook& look = panel.look();
  const ui::Interaction item = ui::place({.role = ui::Role::tab,
                                          .label = std::string(look.name),
                                          .value = panel.badge() > 0 ? concat(panel.badge()) : "",
                                          .is_on = is_shown},
                                         size);
  const bool has_label = size.y >= 46 && size.x >= 48;
  const ImVec2 center = ImFloor(item.area.GetCenter() - ImVec2(0, has_label ? 8 : 0));
  const Color ink = is_shown ? theme.accent : item.is_hovered ? theme.text : theme.quiet;
  if (is_shown || item.is_hovered) {
    const ImVec2 half(std::min(20.0F, size.x / 2), 14);
    ui::fill({center - half, center + half}, is_shown ? theme.tint(theme.accent) : theme.subtle, 8);
  }
  ui::draw_icon(look.icon, center, ink, 19);
  if (has_label) {
    ui::draw_line({item.area.Min.x, center.y + 15, item.area.Max.x, center.y + 29}, look.name, ui::Style::caption, ink,
                  ui::Align::center);
  } else if (item.is_pointed_out) {
    ui::draw_tooltip(item.area, look.name);
  }
  if (panel.badge() > 0) draw_badge(center + ImVec2(13, -9), panel.badge());
  return item.was_pressed;
}

// Returns how far it was dragged in this frame.
ImVec2 draw_splitter(const ImRect& area, ImGuiMouseCursor cursor) {
  ImGui::SetCursorScreenPos(area.Min);
  ImGui::InvisibleButton("splitter", area.GetSize());
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(cursor);
  return ImGui::IsItemActive() && !ImGui::IsItemActivated() ? ImGui::GetIO().MouseDelta : ImVec2();
}

}  // namespace

Shell::Shell(Workspace& workspace) : workspace_(workspace), graph_area_(workspace) { reset_panels(); }

void Shell::reset_panels() { panels_ = make_panels(workspace_, details_); }

std::vector<Panel*> Shell::available_panels() const {
  std::vector<Panel*> available;
  for (const auto& panel : panels_) {
    if (panel->is_available()) available.push_back(panel.get());
  }
  return available;
}

Panel* Shell::shown_panel() const {
  // A quiet figure has only the details, while something is selected.
  if (!workspace_.has_controls && workspace_.has_graph())
    return workspace_.view.selection() ? panels_[0].get() : nullptr;
  const std::vector<Panel*> available = available_panels();
  for (Panel* panel : available) {
    if (panel->look().name == workspace_.panel) return panel;
  }
  return !workspace_.file_name.empty() && !workspace_.has_graph() ? available.front() : nullptr;
}

// Escape undoes the most passing thing first.
void Shell::dismiss() {
  if (!workspace_.error.empty()) return workspace_.error.clear();
  if (workspace_.loading) return workspace_.link.tell_page(Message("cancel-loading"));
  if (workspace_.view.selection()) return workspace_.view.select({});
  workspace_.panel.clear();
}

void Shell::press(std::string_view key) {
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    if (key == "Escape" || key == "?") ImGui::ClosePopupToLevel(0, true);
    return;
  }
  if (key == "Escape") return dismiss();
  if (key == "c" && workspace_.has_graph()) return workspace_.link.copy(plain_text(details_));
  const std::vector<Panel*> available = available_panels();
  const std::int64_t number = parse_integer(key).value_or(0);
  if (number >= 1 && std::cmp_less_equal(number, available.size())) {
    workspace_.panel = available[static_cast<std::size_t>(number - 1)]->look().name;
  } else if (!workspace_.has_graph() || !graph_area_.press(key)) {
    run_command(workspace_, key == "=" ? "+" : key);
  }
}

void Shell::update() {
  for (const auto& panel : panels_) panel->update();
  if (details_number_ == workspace_.details_number) return;
  details_number_ = workspace_.details_number;
  details_ = describe_selection(workspace_);
  for (Panel* panel : available_panels()) panel->add_details(details_);
}

void Shell::draw(std::span<const std::string> keys) {
  ImRect area({0, 0}, ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(area.Min);
  ImGui::SetNextWindowSize(area.Max);
  ImGui::Begin("shell", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
  for (const std::string& key : keys) press(key);
  update();

  const bool is_narrow = area.GetWidth() < narrowest_for_side_panel;
  if (workspace_.has_controls) {
    draw_top_bar(workspace_, {0, 0, area.Max.x, top_bar_height});
    area.Min.y = top_bar_height;
    if (!workspace_.file_name.empty()) draw_tabs(area, is_narrow);
  }
  Panel* panel = shown_panel();
  if (workspace_.has_graph()) {
    if (panel) draw_side_panel(area, *panel, is_narrow);
    graph_area_.draw(area);
  } else if (panel) {
    draw_panel(area, *panel);
  } else if (workspace_.has_controls) {
    draw_start_page(workspace_, area);
  }
  draw_status(workspace_, area);
  draw_help(workspace_);
  draw_copy_menu();
  ImGui::End();
}

void Shell::draw_tabs(ImRect& area, bool is_narrow) {
  const ImRect whole = area;
  (is_narrow ? area.Max.y : area.Max.x) -= is_narrow ? tabs_height : tabs_width;
  const ImVec2 corner = is_narrow ? area.GetBL() : area.GetTR();
  ui::fill(ui::area_at(corner, is_narrow ? ImVec2(whole.GetWidth(), 1) : ImVec2(1, whole.GetHeight())),
           ui::theme().border);

  const std::vector<Panel*> available = available_panels();
  const auto count = static_cast<float>(available.size());
  const ImVec2 size = ImFloor(is_narrow ? ImVec2(whole.GetWidth() / count, tabs_height)
                                        : ImVec2(tabs_width, std::min((whole.GetHeight() - 8) / count, 56.0F)));
  const Panel* shown = shown_panel();
  ImVec2 position = corner + ImVec2(0, is_narrow ? 0 : 6);
  for (const Panel* panel : available) {
    ImGui::SetCursorScreenPos(position);
    if (draw_tab(*panel, size, panel == shown)) workspace_.panel = panel == shown ? "" : panel->look().name;
    position += is_narrow ? ImVec2(size.x, 0) : ImVec2(0, size.y);
  }
}

void Shell::draw_side_panel(ImRect& area, Panel& panel, bool is_narrow) {
  const ImRect whole = area;
  const Color border = ui::theme().border;
  if (is_narrow) {
    area.Max.y = std::floor(whole.Max.y - whole.GetHeight() * sheet_share_);
    const ImRect grip = ui::area_at(area.GetBL(), {whole.GetWidth(), 18});
    ui::fill(ui::area_at(grip.Min, {whole.GetWidth(), 1}), border);
    ui::fill(ui::area_at(grip.GetCenter() - ImVec2(18, 1), {36, 4}), border, 2);
    sheet_share_ -= draw_splitter(grip, ImGuiMouseCursor_ResizeNS).y / whole.GetHeight();
    sheet_share_ = std::clamp(sheet_share_, 0.2F, 0.92F);
    return draw_panel({grip.GetBL(), whole.Max}, panel);
  }
  const PanelLook& look = panel.look();
  const auto dragged = dragged_widths_.find(look.name);
  const float wanted =
      dragged != dragged_widths_.end() ? dragged->second : std::min(look.width, whole.GetWidth() * 0.55F);
  const float width = std::floor(std::clamp(wanted, 300.0F, whole.GetWidth() - 120));
  area.Max.x -= width;
  const ImRect grip = ui::area_at(area.GetTR(), {6, whole.GetHeight()});
  ui::fill(ui::area_at(grip.Min, {1, whole.GetHeight()}), border);
  const float distance = draw_splitter(grip, ImGuiMouseCursor_ResizeEW).x;
  if (distance != 0) dragged_widths_[look.name] = width - distance;
  draw_panel({grip.GetTR(), whole.Max}, panel);
}

void Shell::draw_panel(const ImRect& area, Panel& panel) {
  const ui::Region region(std::string(panel.look().name).c_str(), area, ui::panel_padding);
  panel.draw();
  workspace_.focuses_panel = false;
}

void Shell::draw_copy_menu() {
  const ImVec2 pointer = ImGui::GetMousePos();
  const bool is_asked =
      ImGui::IsMouseReleased(ImGuiMouseButton_Right) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  const ui::Control* control = is_asked ? ui::context().mirror.control_at(pointer) : nullptr;
  if (control) copied_control_ = *control;
  ui::Menu menu("copy", control != nullptr, {pointer, pointer});
  if (!menu) return;
  const std::string& label = copied_control_.label;
  std::vector<std::string_view> parts =
      split(copied_control_.value, copied_control_.value.contains('\t') ? '\t' : '\n');
  parts.insert(parts.begin(), label);
  for (const std::string_view part : parts) {
    if (!part.empty() && menu.item(concat("Copy “", shortened(part, 28), "”"))) workspace_.link.copy(part);
  }
}

}  // namespace tl
