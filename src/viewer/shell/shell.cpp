#include "viewer/shell/shell.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "viewer/commands.h"
#include "viewer/shell/parts.h"
#include "viewer/shell/side_by_side.h"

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
  const bool is_tall = size.y >= 46;
  // Where the tabs are narrow, only the one in sight is named, under its neighbours too.
  const bool has_label = is_tall && (size.x >= 52 || is_shown);
  const ImVec2 center = ImFloor(item.area.GetCenter() - ImVec2(0, is_tall ? 8 : 0));
  const Color ink = is_shown ? theme.accent : item.is_hovered ? theme.text : theme.quiet;
  if (is_shown || item.is_hovered) {
    const ImVec2 half(std::min(20.0F, size.x / 2), 14);
    ui::fill({center - half, center + half}, is_shown ? theme.tint(theme.accent) : theme.subtle, 8);
  }
  ui::draw_icon(look.icon, center, ink, 19);
  if (has_label) {
    const float width = ui::measure(look.name, ui::Style::caption).x;
    const float left = std::max(std::min(center.x - width / 2, ImGui::GetIO().DisplaySize.x - width - 3), 3.0F);
    ui::draw_line(ui::area_at({std::floor(left), center.y + 15}, {width, 14}), look.name, ui::Style::caption, ink);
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

Shell::Shell(Workspace& workspace) : workspace_(workspace), comparison_(workspace) {}

void Shell::reset_panels() {
  first_.reset_panels();
  comparison_.start_over();
}

void Shell::describe_again() {
  ++workspace_.details_number;
  if (second_) ++second_->workspace.details_number;
}

void Shell::receive_comparison(Message& message) {
  comparison_.receive(message);
  if (message.type() == "opened" || message.type() == "closed") second_.reset();
  if (comparison_.has_second() && !second_) second_.emplace(comparison_, Side::b);
}

Panel* Shell::shown_panel() {
  // A quiet figure has only the details, while something is selected.
  if (!workspace_.has_controls && workspace_.has_graph()) {
    return workspace_.view.selection() ? &first_.details_panel() : nullptr;
  }
  for (const Pane* pane : {&active_pane(), &first_}) {
    if (Panel* panel = pane->panel_named(workspace_.panel)) return panel;
  }
  return !workspace_.file_name.empty() && !workspace_.has_graph() ? first_.available_panels().front() : nullptr;
}

// Escape undoes the most passing thing first.
void Shell::dismiss() {
  if (!workspace_.error.empty()) return workspace_.error.clear();
  if (workspace_.loading) return workspace_.link.tell_page(Message("cancel-loading"));
  GraphView& view = active_pane().workspace.view;
  if (view.selection()) return view.select({});
  workspace_.panel.clear();
}

void Shell::press(std::string_view key) {
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    if (key == "Escape" || key == "?") ImGui::ClosePopupToLevel(0, true);
    return;
  }
  Pane& pane = active_pane();
  if (key == "Escape") return dismiss();
  if (key == "c" && workspace_.has_graph()) return workspace_.link.copy(plain_text(pane.details()));
  if (key == "x" && second_) comparison_.active_side = other(comparison_.active_side);
  const std::vector<Panel*> available = first_.available_panels();
  const std::int64_t number = parse_integer(key).value_or(0);
  if (number >= 1 && std::cmp_less_equal(number, available.size())) {
    workspace_.panel = available[static_cast<std::size_t>(number - 1)]->look().name;
  } else if (!workspace_.has_graph() || !pane.graph_area.press(key)) {
    const auto command = std::ranges::find(commands(), key, &Command::key);
    const bool is_shared = command != commands().end() && (command->topic == Topic::general || key == "m");
    run_command(is_shared ? workspace_ : pane.workspace, key == "=" ? "+" : key);
  }
}

// The two models share one panel, one minimap button and one place for errors.
void Shell::lend_to_second() {
  Workspace& second = second_->workspace;
  lent_panel_ = second.panel = workspace_.panel;
  second.shows_minimap = workspace_.shows_minimap;
}

void Shell::take_from_second() {
  Workspace& second = second_->workspace;
  if (second.panel != lent_panel_) workspace_.panel = second.panel;
  if (!second.error.empty()) workspace_.error = std::exchange(second.error, {});
  ui::context().needs_frame |= linked_views_.update() || second_->details_number() != second.details_number;
}

void Shell::draw_graphs(const ImRect& area) {
  if (!second_) return first_.graph_area.draw(area);
  draw_side_by_side(comparison_, first_, *second_, area);
}

void Shell::draw(std::span<const std::string> keys) {
  ImRect area({0, 0}, ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(area.Min);
  ImGui::SetNextWindowSize(area.Max);
  ImGui::Begin("shell", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
  if (second_) lend_to_second();
  for (const std::string& key : keys) press(key);
  first_.update();
  if (second_) second_->update();

  const bool is_narrow = area.GetWidth() < narrowest_for_side_panel;
  if (workspace_.has_controls) {
    draw_top_bar(workspace_, {0, 0, area.Max.x, top_bar_height});
    area.Min.y = top_bar_height;
    if (!workspace_.file_name.empty()) draw_tabs(area, is_narrow);
  }
  Panel* panel = shown_panel();
  if (workspace_.has_graph()) {
    if (panel) draw_side_panel(area, *panel, is_narrow);
    draw_graphs(area);
  } else if (panel) {
    draw_panel(area, *panel);
  } else if (workspace_.has_controls) {
    draw_start_page(workspace_, area);
  }
  draw_status(workspace_, area);
  draw_help(workspace_);
  draw_copy_menu();
  if (second_) take_from_second();
  ImGui::End();
}

void Shell::draw_tabs(ImRect& area, bool is_narrow) {
  const ImRect whole = area;
  (is_narrow ? area.Max.y : area.Max.x) -= is_narrow ? tabs_height : tabs_width;
  const ImVec2 corner = is_narrow ? area.GetBL() : area.GetTR();
  ui::fill(ui::area_at(corner, is_narrow ? ImVec2(whole.GetWidth(), 1) : ImVec2(1, whole.GetHeight())),
           ui::theme().border);

  const std::vector<Panel*> available = first_.available_panels();
  const auto count = static_cast<float>(available.size());
  const ImVec2 size = ImFloor(is_narrow ? ImVec2(whole.GetWidth() / count, tabs_height)
                                        : ImVec2(tabs_width, std::min((whole.GetHeight() - 8) / count, 56.0F)));
  const Panel* shown = shown_panel();
  ImVec2 position = corner + ImVec2(0, is_narrow ? 0 : 6);
  for (const Panel* panel : available) {
    ImGui::SetCursorScreenPos(position);
    const bool is_shown = shown != nullptr && shown->look().name == panel->look().name;
    if (draw_tab(*panel, size, is_shown)) workspace_.panel = is_shown ? "" : panel->look().name;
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
  active_pane().workspace.focuses_panel = workspace_.focuses_panel;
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
