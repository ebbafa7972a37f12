#include "viewer/compare/result_tables.h"

#include <algorithm>
#include <cmath>

#include "viewer/ui/containers.h"

namespace tl {

ui::TableEvents table_with_details(const ui::Table& table, const std::optional<DetailSection>& details) {
  constexpr float overhang = 6;
  constexpr float least_table_height = 150;
  constexpr float most_details_height = 200;
  ImRect area = ui::inset(ui::remaining_area(), -overhang, -overhang);
  const float details_height =
      details ? std::floor(std::clamp(area.GetHeight() * 0.4F, 90.0F, most_details_height)) : 0;
  area.Max.y = std::max(area.Max.y - details_height, area.Min.y + least_table_height);
  ui::TableEvents events;
  {
    const ui::Region list("list", area, {overhang, 0}, false);
    events = ui::table(table);
  }
  if (!details) return events;
  ui::fill(ui::area_at(area.GetBL() + ImVec2(0, 2), {area.GetWidth(), 1}), ui::theme().border);
  const ui::Region below("row", ui::area_at(area.GetBL() + ImVec2(0, 6), {area.GetWidth(), details_height - 6}),
                         {overhang, 0});
  for (const DetailRow& row : details->rows) ui::property(row.property);
  return events;
}

void show_node(Comparison& comparison, Side side, NodeId node) {
  if (!node) return;
  comparison.active_side = side;
  comparison.workspace(side).view.go_to(node);
}

}  // namespace tl
