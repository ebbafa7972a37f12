#include "viewer/ui/containers.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace tl::ui {
namespace {

constexpr float menu_width = 264;

void scroll_by_finger() {
  const ImGuiIO& io = ImGui::GetIO();
  const ImGuiWindow& window = *ImGui::GetCurrentWindow();
  if (io.MouseSource == ImGuiMouseSource_TouchScreen && ImGui::IsMouseDragging(ImGuiMouseButton_Left) &&
      window.InnerRect.Contains(io.MouseClickedPos[ImGuiMouseButton_Left])) {
    ImGui::SetScrollY(ImGui::GetScrollY() - io.MouseDelta.y);
  }
}

}  // namespace

Region::Region(const char* name, const ImRect& area, ImVec2 padding, bool scrolls) {
  ImGui::SetCursorScreenPos(area.Min);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::BeginChild(
      name, ImMax(area.GetSize(), {1, 1}), ImGuiChildFlags_AlwaysUseWindowPadding,
      scrolls ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  if (scrolls) scroll_by_finger();
}

Region::~Region() { ImGui::EndChild(); }

ImRect remaining_area() { return area_at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail()); }

Menu::Menu(const char* name, bool opens, const ImRect& anchor) {
  if (opens) {
    ImGui::OpenPopup(name);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const bool opens_upwards = anchor.Min.y > screen.y * 0.55F;
    const float left = std::max(std::min(anchor.Min.x, screen.x - menu_width - 8), 0.0F);
    ImGui::GetStateStorage()->SetFloat(ImGui::GetID(name),
                                       opens_upwards ? anchor.Min.y - 12 : screen.y - anchor.Max.y - 12);
    ImGui::SetNextWindowPos({left, opens_upwards ? anchor.Min.y - 6 : anchor.Max.y + 6}, ImGuiCond_Always,
                            {0, opens_upwards ? 1.0F : 0.0F});
  }
  const float room = ImGui::GetStateStorage()->GetFloat(ImGui::GetID(name));
  ImGui::SetNextWindowSizeConstraints({menu_width, 0}, {menu_width, room});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {5, 5});
  is_open_ = ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!is_open_) return;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  has_focus_to_give_ = ImGui::IsWindowAppearing();
  scroll_by_finger();
}

Menu::~Menu() {
  if (!is_open_) return;
  ImGui::PopStyleVar();
  ImGui::EndPopup();
}

bool Menu::item(std::string_view label, std::string_view key, std::optional<bool> is_on, bool is_enabled) {
  const Theme& colors = theme();
  const Interaction item =
      place({.role = Role::menuitem, .label = std::string(label), .is_on = is_on, .is_enabled = is_enabled},
            {0, control_height});
  if (has_focus_to_give_ && is_enabled && item.is_visible) {
    context().mirror.focus(item.id);
    has_focus_to_give_ = false;
  }
  if (item.is_hovered && is_enabled) fill(item.area, colors.subtle, 5);
  draw_line(inset(item.area, 10, 34), label, Style::body, is_enabled ? colors.text : colors.faint);
  if (is_on.value_or(false)) {
    draw_icon(Icon::check, {item.area.Max.x - 17, item.area.GetCenter().y}, colors.accent, 16);
  } else {
    draw_line(inset(item.area, 10, 12), key, Style::code, colors.faint, Align::right);
  }
  if (item.was_pressed) ImGui::CloseCurrentPopup();
  return item.was_pressed;
}

void Menu::separator() {
  ImGui::Dummy({available_width(), 9});
  const ImRect area = last_area();
  fill({area.Min.x, area.Min.y + 4, area.Max.x, area.Min.y + 5}, theme().border);
}

bool list_and_details(const std::function<void()>& draw_list, const std::function<void()>& draw_details) {
  // The rows of a table reach this far beyond its text.
  constexpr float overhang = 6;
  const ImRect area = remaining_area();
  if (!draw_details) {
    const Region list("list", inset(area, -overhang, -overhang), {overhang, 0}, false);
    draw_list();
    return false;
  }
  ImRect details_area = area;
  const bool is_wide = area.GetWidth() >= 720;
  if (is_wide) {
    const float middle = std::floor(area.Max.x - std::min(area.GetWidth() * 0.55F, 620.0F));
    fill({middle, area.Min.y, middle + 1, area.Max.y}, theme().border);
    details_area.Min.x = middle + 8;
    const Region list("list", {area.Min.x - overhang, area.Min.y, middle - 4, area.Max.y}, {overhang, 0}, false);
    draw_list();
  } else {
    details_area = inset(area, -12, -12);
  }
  const Region details("details", details_area, {12, 0});
  const bool goes_back = !is_wide && button("Back to the list", {.icon = Icon::back, .look = Look::quiet});
  draw_details();
  return goes_back;
}

}  // namespace tl::ui
