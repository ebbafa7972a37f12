#include "viewer/panels/panel.h"

namespace tl {

Panels make_panels(Workspace& workspace, const Details& details, Comparison& comparison) {
  Panels panels;
  panels.push_back(make_details_panel(workspace, details));
  panels.push_back(make_nodes_panel(workspace));
  panels.push_back(make_run_panel(workspace));
  panels.push_back(make_inside_panel(workspace));
  panels.push_back(make_tensor_panel(workspace));
  panels.push_back(make_cost_panel(workspace));
  panels.push_back(make_compare_panel(workspace, comparison));
  panels.push_back(make_partitions_panel(workspace));
  panels.push_back(make_listing_panel(workspace));
  panels.push_back(make_support_panel(workspace));
  panels.push_back(make_problems_panel(workspace));
  panels.push_back(make_catalog_panel(workspace));
  return panels;
}

Panels make_second_panels(Workspace& workspace, const Details& details) {
  Panels panels;
  panels.push_back(make_details_panel(workspace, details));
  for (const auto make : {make_nodes_panel, make_tensor_panel, make_cost_panel, make_problems_panel}) {
    panels.push_back(make(workspace));
  }
  return panels;
}

}  // namespace tl
