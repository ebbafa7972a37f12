#include "viewer/ui/table.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "viewer/ui/containers.h"

namespace tl::ui {
namespace {

constexpr float row_height = 28;
constexpr float cell_padding = 6;
constexpr float mark_room = 16;

// A figure that is cut says nothing, so its column is as wide as some rows from all over the table need.
float width_of_figures(const Table& table, std::size_t column) {
  constexpr std::size_t most_samples = 24;
  constexpr float sort_mark_room = 14;
  const bool is_sorted = table.order && table.order->column == column;
  float width = measure(table.columns[column].title, Style::caption).x + (is_sorted ? sort_mark_room : 0);
  const std::size_t samples = std::min(table.row_count, most_samples);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t row = sample * (table.row_count - 1) / std::max<std::size_t>(samples - 1, 1);
    width = std::max(width, measure(table.text_at(row, column), table.columns[column].style).x);
  }
  return width + 2 * cell_padding;
}

// One more than there are columns.
std::vector<float> column_edges(const Table& table, const ImRect& area) {
  std::vector<float> edges{area.Min.x + (table.mark_of ? mark_room : 0)};
  const float width = area.Max.x - ImGui::GetStyle().ScrollbarSize - edges.front();
  float shares = 0;
  for (const Column& column : table.columns) shares += column.share;
  std::vector<float> widths(table.columns.size());
  float text_room = width;
  float text_shares = shares;
  for (std::size_t index = 0; index < widths.size(); ++index) {
    const Column& column = table.columns[index];
    if (column.align != Align::right) continue;
    const float fair = width * column.share / shares;
    widths[index] = std::clamp(width_of_figures(table, index), fair, 1.6F * fair);
    text_room -= widths[index];
    text_shares -= column.share;
  }
  for (std::size_t index = 0; index < widths.size(); ++index) {
    const Column& column = table.columns[index];
    if (column.align != Align::right) widths[index] = std::max(text_room * column.share / text_shares, 1.0F);
    edges.push_back(edges.back() + std::ceil(widths[index]));
  }
  return edges;
}

// Ascending, then descending, then as it was.
TableOrder next_order(const TableOrder& order, std::size_t column) {
  if (order.column != column) return {.column = column};
  return order.is_descending ? TableOrder{} : TableOrder{.column = column, .is_descending = true};
}

bool draw_titles(const Table& table, const ImRect& area, const std::vector<float>& edges) {
  bool order_changed = false;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    ImGui::SetCursorScreenPos({edges[index], area.Min.y});
    const Interaction item = place({.role = table.order ? Role::button : Role::heading,
                                    .label = concat(table.order ? "Sort by " : "", column.title)},
                                   {std::max(edges[index + 1] - edges[index], 1.0F), row_height});
    const bool is_sorted = table.order && table.order->column == index;
    const Color ink = is_sorted || (table.order && item.is_hovered) ? theme().text : theme().quiet;
    const ImRect room = inset(item.area, cell_padding, cell_padding + (is_sorted ? 14 : 0));
    draw_line(room, column.title, Style::caption, ink, column.align);
    if (is_sorted) {
      const float end =
          column.align == Align::right ? room.Max.x : room.Min.x + measure(column.title, Style::caption).x;
      draw_icon(table.order->is_descending ? Icon::chevron_down : Icon::chevron_up,
                {std::min(end, room.Max.x) + 9, room.GetCenter().y}, ink, 12);
    }
    if (item.was_pressed) {
      *table.order = next_order(*table.order, index);
      order_changed = true;
    }
  }
  fill({area.Min.x, area.Min.y + row_height, area.Max.x, area.Min.y + row_height + 1}, theme().border);
  return order_changed;
}

bool draw_row(const Table& table, std::size_t row, const std::vector<float>& edges) {
  std::vector<std::string> cells;
  for (std::size_t column = 0; column < table.columns.size(); ++column) cells.push_back(table.text_at(row, column));
  const bool is_selected = table.is_selected && table.is_selected(row);
  ImGui::PushID(static_cast<int>(row));
  const Interaction item = place(
      {.role = Role::option, .label = cells[0], .value = join(std::span(cells).subspan(1), "\t"), .is_on = is_selected},
      {0, row_height});
  ImGui::PopID();
  if (item.was_pressed) context().mirror.focus(item.id);

  const Theme& colors = theme();
  if (is_selected || item.is_hovered) fill(item.area, is_selected ? colors.tint(colors.accent) : colors.subtle, 5);
  if (table.mark_of) {
    ImGui::GetWindowDrawList()->AddCircleFilled({item.area.Min.x + 10, item.area.GetCenter().y}, 4,
                                                packed(table.mark_of(row)));
  }
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const Column& column = table.columns[index];
    const ImRect cell(edges[index], item.area.Min.y, edges[index + 1], item.area.Max.y);
    const ImRect room = inset(cell, cell_padding, cell_padding);
    const std::string text = shortened(cells[index], 400);
    const bool fits = index == 0 && column.align == Align::left
                          ? draw_name(room, text, column.style, colors.text)
                          : draw_line(room, text, column.style, index == 0 ? colors.text : colors.quiet, column.align);
    if (!fits && item.is_hovered && cell.Contains(ImGui::GetMousePos())) draw_tooltip(cell, cells[index]);
  }
  return item.was_pressed;
}

}  // namespace

TableEvents table(const Table& table) {
  if (table.columns.empty()) return {};
  ImRect area = inset(remaining_area(), -cell_padding, -cell_padding);
  area.Max.y = std::max(area.Max.y, area.Min.y + 4 * row_height);
  const std::vector<float> edges = column_edges(table, area);
  TableEvents events{.order_changed = draw_titles(table, area, edges)};

  const Region rows(table.name, {{area.Min.x, area.Min.y + row_height + 4}, area.Max});
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(table.row_count), row_height);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      if (draw_row(table, row, edges)) events.pressed_row = row;
    }
  }
  ImGui::PopStyleVar();
  return events;
}

void sort_rows(std::vector<std::uint32_t>& rows, const TableOrder& order,
               const std::function<bool(std::uint32_t a, std::uint32_t b, std::size_t column)>& is_less) {
  std::ranges::sort(rows);
  if (!order.column) return;
  std::ranges::stable_sort(rows, [&](std::uint32_t a, std::uint32_t b) {
    return order.is_descending ? is_less(b, a, *order.column) : is_less(a, b, *order.column);
  });
}

}  // namespace tl::ui
