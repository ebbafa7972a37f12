#include "viewer/shell/pane.h"

#include "viewer/compare/wording.h"
#include "viewer/describe.h"

namespace tl {

Pane::Pane(Comparison& comparison, Side side)
    : workspace(comparison.workspace(side)), graph_area(workspace), comparison_(comparison), side_(side) {
  reset_panels();
}

void Pane::reset_panels() {
  panels_ = side_ == Side::a ? make_panels(workspace, details_, comparison_) : make_second_panels(workspace, details_);
}

void Pane::update() {
  for (const auto& panel : panels_) panel->update();
  if (details_number_ == workspace.details_number) return;
  details_number_ = workspace.details_number;
  details_ = describe_selection(workspace);
  describe_comparison(details_, comparison_, side_);
  for (Panel* panel : available_panels()) panel->add_details(details_);
}

std::vector<Panel*> Pane::available_panels() const {
  std::vector<Panel*> available;
  for (const auto& panel : panels_) {
    if (panel->is_available()) available.push_back(panel.get());
  }
  return available;
}

Panel* Pane::panel_named(std::string_view name) const {
  for (Panel* panel : available_panels()) {
    if (panel->look().name == name) return panel;
  }
  return nullptr;
}

}  // namespace tl
