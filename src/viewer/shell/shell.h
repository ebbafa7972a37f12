// The frame around the panels: what goes where at each size of the element, and which key does what.
#pragma once

#include <map>
#include <span>
#include <string>

#include "viewer/panels/panel.h"
#include "viewer/shell/graph_area.h"

namespace tl {

// Below this width the panel lies under the graph.
inline constexpr float narrowest_for_side_panel = 720;

class Shell {
 public:
  explicit Shell(Workspace& workspace);

  // Call it when another file is open, or none.
  void reset_panels();
  void draw(std::span<const std::string> keys);

  const Details& details() const { return details_; }
  // The Workspace::details_number that `details` answers to.
  std::uint32_t details_number() const { return details_number_; }

 private:
  void press(std::string_view key);
  void dismiss();
  void update();
  std::vector<Panel*> available_panels() const;
  Panel* shown_panel() const;

  // Each takes its part from `area` and leaves the rest.
  void draw_tabs(ImRect& area, bool is_narrow);
  void draw_side_panel(ImRect& area, Panel& panel, bool is_narrow);
  void draw_panel(const ImRect& area, Panel& panel);
  void draw_copy_menu();

  Workspace& workspace_;
  Details details_;
  std::uint32_t details_number_ = 0;
  Panels panels_;
  GraphArea graph_area_;
  std::map<std::string_view, float> dragged_widths_;
  float sheet_share_ = 0.5F;  // Of the height, where the panel lies under the graph.
  ui::Control copied_control_;
};

}  // namespace tl
