#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "viewer/commands.h"
#include "viewer/shell/parts.h"

namespace tl {
namespace {

struct Shortcut {
  std::string_view key;
  std::string_view label;
};

struct Section {
  std::string_view title;
  std::optional<Topic> topic;
  std::vector<Shortcut> others;  // What is not a command.
};

std::vector<Section> sections() {
  return {
      {"General",
       Topic::general,
       {{"1 to 9", "Show a panel"},
        {"Tab", "Next control; arrows move in lists"},
        {"Ctrl+C", "Copy the text that has the focus"},
        {"Esc", "Close, cancel or deselect"}}},
      {"View", Topic::view, {{"Shift+arrows", "Pan"}}},
      {"Export", Topic::exporting, {}},
      {"Selection",
       Topic::selection,
       {{"Arrows", "Follow edges"}, {"c", "Copy the details"}, {"x", "Go to the other model of two"}}},
      {"Folding", Topic::folding, {}},
      {"Pointer",
       std::nullopt,
       {{"Drag, scroll", "Pan"},
        {"Pinch, Ctrl+scroll", "Zoom"},
        {"Double click", "Enter, unfold, or see values"},
        {"Right click, hold", "Copy any text"}}},
  };
}

void draw_shortcut(const Shortcut& shortcut) {
  const ui::Theme& theme = ui::theme();
  const std::string_view key = shortcut.key == "Return" ? "Enter" : shortcut.key;
  const ImRect area =
      ui::place({.role = ui::Role::listitem, .label = std::string(shortcut.label), .value = std::string(key)}, {0, 25})
          .area;
  const float width = std::max(ui::measure(key, ui::Style::small).x + 14, 22.0F);
  const ImRect cap(area.Max.x - width, area.Min.y + 2, area.Max.x, area.Max.y - 2);
  ui::draw_line(ui::inset(area, 0, width + 6), shortcut.label, ui::Style::body, theme.quiet);
  ui::fill(cap, theme.subtle, 5);
  ui::draw_line(cap, key, ui::Style::small, theme.text, ui::Align::center);
}

void draw_column(const char* name, const ImRect& area, std::span<const Section> sections) {
  const ui::Region region(name, area, {20, 0});
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  for (const Section& section : sections) {
    ui::heading(section.title);
    ui::space(4);
    for (const Command& command : commands()) {
      if (command.topic == section.topic) draw_shortcut({command.key, command.label});
    }
    for (const Shortcut& shortcut : section.others) draw_shortcut(shortcut);
  }
  ImGui::PopStyleVar();
}

}  // namespace

void draw_help(Workspace& workspace) {
  if (std::exchange(workspace.shows_help, false)) ImGui::OpenPopup("help");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 size = ImFloor(ImMin(screen - ImVec2(24, 24), ImVec2(740, 700)));
  const ImRect card = ui::area_at(ImFloor((screen - size) / 2), size);
  ImGui::SetNextWindowPos(card.Min);
  ImGui::SetNextWindowSize(size);
  if (!ImGui::BeginPopup("help", ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollbar)) return;
  ImGui::GetWindowDrawList()->PushClipRectFullScreen();
  ui::fill({{0, 0}, screen}, Color::of(0x0B0F17, 110));
  ui::draw_card(card, 12);
  ImGui::GetWindowDrawList()->PopClipRect();

  ui::draw_line(ui::area_at(card.Min + ImVec2(20, 14), {size.x - 70, 32}), "Keyboard and pointer", ui::Style::title,
                ui::theme().text);
  ImGui::SetCursorScreenPos(card.GetTR() + ImVec2(-46, 14));
  const ui::Interaction close = ui::place({.label = "Close"}, {32, 32});
  ui::draw_icon(ui::Icon::close, close.area.GetCenter(), close.is_hovered ? ui::theme().text : ui::theme().quiet);
  if (ImGui::IsWindowAppearing()) ui::context().mirror.focus(close.id);
  if (close.was_pressed) ImGui::CloseCurrentPopup();

  const std::vector<Section> all = sections();
  const ImRect body(card.Min + ImVec2(0, 48), card.Max - ImVec2(0, 12));
  if (size.x < 640) {
    draw_column("all", body, all);
  } else {
    const float half = std::floor(size.x / 2);
    draw_column("left", ui::inset(body, 0, half), std::span(all).first(3));
    draw_column("right", ui::inset(body, half, 0), std::span(all).subspan(3));
  }
  ImGui::EndPopup();
}

}  // namespace tl
