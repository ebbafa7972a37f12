// One model's share of the screen: its graph, its panels, and the description of what is selected in it.
#pragma once

#include "viewer/compare/comparison.h"
#include "viewer/panels/panel.h"
#include "viewer/shell/graph_area.h"

namespace tl {

class Pane {
 public:
  Pane(Comparison& comparison, Side side);
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;

  Workspace& workspace;
  GraphArea graph_area;

  // Call it when another file is open, or none.
  void reset_panels();
  // Once a frame.
  void update();

  std::vector<Panel*> available_panels() const;
  Panel& details_panel() const { return *panels_.front(); }
  // Null if none that is available has the name.
  Panel* panel_named(std::string_view name) const;

  const Details& details() const { return details_; }
  // The Workspace::details_number that `details` answers to.
  std::uint32_t details_number() const { return details_number_; }

 private:
  Comparison& comparison_;
  Side side_;
  Details details_;
  std::uint32_t details_number_ = 0;
  Panels panels_;
};

}  // namespace tl
