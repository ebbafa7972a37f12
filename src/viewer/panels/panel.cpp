#include "viewer/panels/panel.h"

namespace tl {

Panels make_panels(Workspace& workspace, const Details& details) {
  Panels panels;
  panels.push_back(make_details_panel(workspace, details));
  panels.push_back(make_nodes_panel(workspace));
  panels.push_back(make_run_panel(workspace));
  panels.push_back(make_tensor_panel(workspace));
  panels.push_back(make_cost_panel(workspace));
  panels.push_back(make_partitions_panel(workspace));
  panels.push_back(make_listing_panel(workspace));
  panels.push_back(make_support_panel(workspace));
  panels.push_back(make_problems_panel(workspace));
  panels.push_back(make_catalog_panel(workspace));
  return panels;
}

}  // namespace tl
