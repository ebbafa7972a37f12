// Panels are made anew for each file that is opened.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/details.h"
#include "viewer/ui/icons.h"
#include "viewer/workspace.h"

namespace tl {

class Comparison;

struct PanelLook {
  std::string_view name;  // On its tab, and in Workspace::panel.
  ui::Icon icon;
  float width = 380;  // Until the user drags its edge.
};

class Panel {
 public:
  Panel(Workspace& workspace, PanelLook look) : workspace_(workspace), look_(look) {}
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  virtual ~Panel() = default;

  const PanelLook& look() const { return look_; }
  virtual bool is_available() const { return workspace_.has_graph(); }
  // A count to show on its tab, or 0.
  virtual std::size_t badge() const { return 0; }

  // Once a frame, in sight or not.
  virtual void update() {}
  // May add to the description of the selection. Raise Workspace::details_number to be asked again.
  virtual void add_details(Details& /*details*/) {}
  // Into a region that scrolls.
  virtual void draw() = 0;

 protected:
  Workspace& workspace_;

 private:
  PanelLook look_;
};

using Panels = std::vector<std::unique_ptr<Panel>>;

// In the order of their tabs. `details` describes the selection, and outlives them.
Panels make_panels(Workspace& workspace, const Details& details, Comparison& comparison);
// Those that the second model of a comparison has of its own.
Panels make_second_panels(Workspace& workspace, const Details& details);

std::unique_ptr<Panel> make_details_panel(Workspace& workspace, const Details& details);
std::unique_ptr<Panel> make_nodes_panel(Workspace& workspace);
std::unique_ptr<Panel> make_run_panel(Workspace& workspace);
std::unique_ptr<Panel> make_inside_panel(Workspace& workspace);
std::unique_ptr<Panel> make_tensor_panel(Workspace& workspace);
std::unique_ptr<Panel> make_cost_panel(Workspace& workspace);
std::unique_ptr<Panel> make_partitions_panel(Workspace& workspace);
std::unique_ptr<Panel> make_listing_panel(Workspace& workspace);
std::unique_ptr<Panel> make_support_panel(Workspace& workspace);
std::unique_ptr<Panel> make_problems_panel(Workspace& workspace);
std::unique_ptr<Panel> make_compare_panel(Workspace& workspace, Comparison& comparison);
std::unique_ptr<Panel> make_catalog_panel(Workspace& workspace);

}  // namespace tl
