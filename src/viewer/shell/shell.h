// The frame around the panels: what goes where at each size of the element, and which key does what.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "viewer/compare/linked_views.h"
#include "viewer/shell/pane.h"

namespace tl {

// Below this width the panel lies under the graph.
inline constexpr float narrowest_for_side_panel = 720;

class Shell {
 public:
  explicit Shell(Workspace& workspace);

  // Call it when another file is open, or none.
  void reset_panels();
  // The selection of each model, as when a catalog has arrived.
  void describe_again();
  // Takes the messages that have the field `comparison`.
  void receive_comparison(Message& message);
  void draw(std::span<const std::string> keys);

  // Of the open model, not of one that it is compared with.
  const Pane& first_pane() const { return first_; }
  bool is_waiting() const { return !workspace_.link.is_idle() || !comparison_.is_idle(); }

 private:
  Pane& active_pane() { return second_ && comparison_.active_side == Side::b ? *second_ : first_; }
  void press(std::string_view key);
  void dismiss();
  Panel* shown_panel();
  void lend_to_second();
  void take_from_second();
  void draw_graphs(const ImRect& area);

  // Each takes its part from `area` and leaves the rest.
  void draw_tabs(ImRect& area, bool is_narrow);
  void draw_side_panel(ImRect& area, Panel& panel, bool is_narrow);
  void draw_panel(const ImRect& area, Panel& panel);
  void draw_copy_menu();

  Workspace& workspace_;
  Comparison comparison_;
  LinkedViews linked_views_{comparison_};
  Pane first_{comparison_, Side::a};
  std::optional<Pane> second_;
  std::string lent_panel_;
  std::map<std::string_view, float> dragged_widths_;
  float sheet_share_ = 0.5F;  // Of the height, where the panel lies under the graph.
  ui::Control copied_control_;
};

}  // namespace tl
