#include "viewer/panels/tensor_grid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "core/text.h"
#include "viewer/panels/tensor_plots.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

constexpr float row_height = 24;
constexpr float cell_padding = 7;

// Few enough digits for a cell. The tooltip and the copied text have them all.
std::string short_text(const Tensor& tensor, std::size_t index) {
  if (!is_real(tensor.dtype()) || !std::isfinite(tensor.real_at(index)))
    return printable(shortened(tensor.text_at(index), 200));
  std::array<char, 24> digits{};
  const double value = tensor.real_at(index);
  std::snprintf(digits.data(), digits.size(), value != 0 && std::abs(value) < 1e-3 ? "%.2e" : "%.4g", value);
  return digits.data();
}

float text_width(std::size_t characters) {
  return std::ceil(ui::measure("0", ui::Style::code).x * static_cast<float>(characters)) + 2 * cell_padding;
}

std::size_t characters_of(const Tensor& tensor, const Statistics& statistics) {
  if (is_real(tensor.dtype())) return 9;
  if (!is_integer(tensor.dtype())) return tensor.dtype() == DType::boolean ? 5 : 24;
  const double largest = std::max({-statistics.lowest, statistics.highest, 1.0});
  return static_cast<std::size_t>(std::log10(largest)) + 2;
}

// One direction of the grid.
struct Extent {
  std::int64_t count;
  std::int64_t first;
  std::int64_t fitting;

  std::int64_t end() const { return std::min(count, first + fitting); }

  void scroll(float& unspent, const ImRect& bar, ImGuiAxis axis) {
    const float whole = std::trunc(unspent);
    unspent -= whole;
    // The last page is as far as scrolling goes, but a typed slice may start further on.
    const ImS64 before = std::clamp<std::int64_t>(first, 0, std::max<std::int64_t>(count - fitting, 0));
    ImS64 after = std::clamp<std::int64_t>(before + static_cast<std::int64_t>(whole), 0,
                                           std::max<std::int64_t>(count - fitting, 0));
    if (count > fitting) ImGui::ScrollbarEx(bar, ImGui::GetID(axis), axis, &after, fitting, count);
    if (after != before || whole != 0) first = after;
  }
};

ImVec2 scrolled_pixels(const ImRect& cells) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) return {};
  const bool drags =
      ImGui::IsMouseDragging(ImGuiMouseButton_Left) && cells.Contains(io.MouseClickedPos[ImGuiMouseButton_Left]);
  return -ui::context().gesture.pan - (drags ? io.MouseDelta : ImVec2());
}

std::string place_text(Plane plane, std::int64_t row, std::int64_t column) {
  if (plane.row_axis != Plane::no_axis) plane.position[plane.row_axis] = row;
  if (plane.column_axis != Plane::no_axis) plane.position[plane.column_axis] = column;
  return concat("[", join(plane.position, ", "), "]");
}

}  // namespace

void TensorGrid::draw(const Tensor& tensor, const Statistics& statistics, Plane& plane) {
  const ui::Theme& colors = ui::theme();
  const PlaneCells cells(plane, tensor.shape());
  ImRect area = ui::remaining_area();
  area.Max.y = std::max(area.Max.y, area.Min.y + 6 * row_height);
  const float bar = ImGui::GetStyle().ScrollbarSize;
  // The bar under a short table stays with it.
  area.Max.y = std::min(area.Max.y, area.Min.y + static_cast<float>(cells.rows + 1) * row_height + bar + 2);
  const ui::Region region("grid", area, {}, false);

  const ImRect body(area.Min + ImVec2(text_width(concat(cells.rows - 1).size()), row_height),
                    area.Max - ImVec2(bar, bar));
  const float narrowest = text_width(std::max(characters_of(tensor, statistics), concat(cells.columns - 1).size()));
  const float across = std::max(std::floor(body.GetWidth() / narrowest), 1.0F);
  const float column_width =
      std::floor(body.GetWidth() / std::min(across, std::max(static_cast<float>(cells.columns), across / 2)));

  const auto start = [&](int axis) { return axis == Plane::no_axis ? 0 : plane.position[axis]; };
  Extent rows{cells.rows, start(plane.row_axis), static_cast<std::int64_t>(body.GetHeight() / row_height)};
  Extent columns{cells.columns, start(plane.column_axis), static_cast<std::int64_t>(across)};
  unspent_ += scrolled_pixels(body) / ImVec2(column_width, row_height);
  rows.scroll(unspent_.y, {body.Max.x, body.Min.y, area.Max.x, body.Max.y}, ImGuiAxis_Y);
  columns.scroll(unspent_.x, {body.Min.x, body.Max.y, body.Max.x, area.Max.y}, ImGuiAxis_X);
  if (plane.row_axis != Plane::no_axis) plane.position[plane.row_axis] = rows.first;
  if (plane.column_axis != Plane::no_axis) plane.position[plane.column_axis] = columns.first;

  const auto cell_at = [&](std::int64_t column, float top) {
    return ui::area_at({body.Min.x + static_cast<float>(column - columns.first) * column_width, top},
                       {column_width, row_height});
  };
  const auto write = [](const ImRect& cell, std::string_view text, Color color) {
    ui::draw_line(ui::inset(cell, 0, cell_padding), text, ui::Style::code, color, ui::Align::right);
  };
  for (std::int64_t column = columns.first; column < columns.end() && cells.columns > 1; ++column) {
    write(cell_at(column, area.Min.y), concat(column), colors.faint);
  }

  for (std::int64_t row = rows.first; row < rows.end(); ++row) {
    const float top = body.Min.y + static_cast<float>(row - rows.first) * row_height;
    std::vector<std::string> texts;
    for (std::int64_t column = columns.first; column < columns.end(); ++column) {
      texts.push_back(printable(tensor.text_at(cells.index_of(row, column))));
    }
    ImGui::SetCursorScreenPos({area.Min.x, top});
    const ui::Interaction line = ui::place(
        {.role = ui::Role::listitem, .label = place_text(plane, row, columns.first), .value = join(texts, "\t")},
        {body.Max.x - area.Min.x, row_height});
    write({area.Min.x, top, body.Min.x, top + row_height}, concat(row), colors.faint);
    for (std::int64_t column = columns.first; column < columns.end(); ++column) {
      const std::size_t index = cells.index_of(row, column);
      const ImRect cell = cell_at(column, top);
      if (tensor.dtype() != DType::string) {
        ui::fill({cell.Min, cell.Max - ImVec2(1, 1)},
                 mix(colors.panel, value_color(tensor.real_at(index), statistics), 0.3F), 2);
      }
      write(cell, short_text(tensor, index), colors.text);
      if (line.is_hovered && cell.Contains(ImGui::GetMousePos())) {
        ui::draw_tooltip(cell,
                         concat(place_text(plane, row, column), " = ", shortened(texts[column - columns.first], 400)));
      }
    }
  }
}

}  // namespace tl
