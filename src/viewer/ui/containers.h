// What holds widgets. Each lasts as long as its object.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "viewer/ui/widgets.h"

namespace tl::ui {

inline constexpr ImVec2 panel_padding(16, 14);

// A part of the screen with a cursor of its own. It scrolls by wheel, finger and focus when its content is too tall.
class Region {
 public:
  Region(const char* name, const ImRect& area, ImVec2 padding = {}, bool scrolls = true);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();
};

// From the cursor to the end of the current region.
ImRect remaining_area();

// Opens under `anchor`, or over it where there is no room, in the frame in which `opens` is true.
class Menu {
 public:
  Menu(const char* name, bool opens, const ImRect& anchor);
  Menu(const Menu&) = delete;
  Menu& operator=(const Menu&) = delete;
  ~Menu();

  explicit operator bool() const { return is_open_; }
  // Pressing it closes the menu.
  bool item(std::string_view label, std::string_view key = {}, std::optional<bool> is_on = std::nullopt,
            bool is_enabled = true);
  void separator();

 private:
  bool is_open_;
  bool has_focus_to_give_ = false;
};

inline ImRect last_area() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

// A list and the details of its chosen row: side by side where there is room, otherwise one at a time.
// `draw_details` is empty while no row is chosen. Returns true if the user went back to the list.
bool list_and_details(const std::function<void()>& draw_list, const std::function<void()>& draw_details);

}  // namespace tl::ui
