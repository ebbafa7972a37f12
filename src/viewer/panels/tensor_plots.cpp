#include "viewer/panels/tensor_plots.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

// Each cell is a rectangle of its own in every frame.
constexpr std::int64_t most_cells_across = 96;

std::string figure_text(double value, DType dtype) {
  return dtype == DType::float64 || !is_real(dtype) ? number_text(value) : number_text(static_cast<float>(value));
}

void draw_range_labels(std::string_view low, std::string_view high) {
  ImGui::Dummy({ui::available_width(), 16});
  ui::draw_line(ui::last_area(), low, ui::Style::small, ui::theme().quiet);
  ui::draw_line(ui::last_area(), high, ui::Style::small, ui::theme().quiet, ui::Align::right);
}

void draw_scale(const Statistics& statistics, DType dtype) {
  constexpr int steps = 48;
  ImGui::Dummy({ui::available_width(), 8});
  const ImRect bar = ui::last_area();
  for (int step = 0; step < steps; ++step) {
    const auto edge = [&](int index) {
      return std::round(std::lerp(bar.Min.x, bar.Max.x, static_cast<float>(index) / steps));
    };
    const double value = std::lerp(statistics.lowest, statistics.highest, step / (steps - 1.0));
    ui::fill({edge(step), bar.Min.y, edge(step + 1), bar.Max.y}, value_color(value, statistics));
  }
  draw_range_labels(figure_text(statistics.lowest, dtype), figure_text(statistics.highest, dtype));
}

}  // namespace

Color value_color(double value, const Statistics& statistics) {
  const ui::Theme& colors = ui::theme();
  if (!std::isfinite(value)) return colors.text;
  const bool is_dark = colors.palette->is_dark;
  const Color below = Color::of(is_dark ? 0x5AA9FF : 0x1F5FBF);
  const Color above = Color::of(is_dark ? 0xFFA245 : 0xD9650B);
  const double furthest = std::max(-statistics.lowest, statistics.highest);
  return mix(colors.subtle, value < 0 ? below : above,
             furthest > 0 ? static_cast<float>(std::abs(value) / furthest) : 0);
}

void draw_histogram(const Statistics& statistics, DType dtype, float plot_height) {
  const ui::Theme& colors = ui::theme();
  const auto counts = std::span(statistics.histogram).first(statistics.bins_used);
  const ui::Interaction plot =
      ui::place({.role = ui::Role::img, .label = "Histogram", .value = join(counts, " ")}, {0, plot_height});
  const float width = plot.area.GetWidth() / static_cast<float>(counts.size());
  const auto tallest = static_cast<float>(std::ranges::max(counts));
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const auto edge = [&](std::size_t index) {
      return std::round(plot.area.Min.x + static_cast<float>(index) * width);
    };
    const ImRect column(edge(bin), plot.area.Min.y, edge(bin + 1), plot.area.Max.y);
    const bool is_hovered = plot.is_hovered && column.Contains(ImGui::GetMousePos());
    // A bin that holds anything at all can be seen.
    const float height =
        counts[bin] == 0 ? 0 : std::max(column.GetHeight() * static_cast<float>(counts[bin]) / tallest, 2.0F);
    ui::fill({column.Min.x, column.Max.y - height, column.Max.x - 1, column.Max.y},
             is_hovered ? colors.text : colors.accent);
    if (!is_hovered) continue;
    const double from = statistics.lowest + static_cast<double>(bin) * statistics.bin_width;
    ui::draw_tooltip(column, concat(grouped_text(counts[bin]), " from ", static_cast<float>(from), " to under ",
                                    static_cast<float>(from + statistics.bin_width)));
  }
  ui::fill({plot.area.Min.x, plot.area.Max.y, plot.area.Max.x, plot.area.Max.y + 1}, colors.border);
  draw_range_labels(figure_text(statistics.lowest, dtype), figure_text(statistics.highest, dtype));
}

void draw_statistics(const Statistics& statistics, DType dtype) {
  const std::uint64_t count = statistics.finite + statistics.nans + statistics.infinities;
  if (statistics.finite > 0) {
    ui::space(12);
    draw_histogram(statistics, dtype, 120);
    ui::property({"Minimum", figure_text(statistics.lowest, dtype)});
    ui::property({"Maximum", figure_text(statistics.highest, dtype)});
    ui::property({"Mean", number_text(static_cast<float>(statistics.mean))});
    ui::property({"Standard deviation", number_text(static_cast<float>(statistics.deviation))});
  }
  ui::property({"Elements", grouped_text(count),
                class_of(dtype) == DTypeClass::complex ? "The figures are of the real parts." : ""});
  ui::property({"Zeros", grouped_text(statistics.zeros)});
  if (!is_real(dtype)) return;
  ui::property({.name = "NaN", .value = grouped_text(statistics.nans), .is_dimmed = statistics.nans == 0});
  ui::property(
      {.name = "Infinite", .value = grouped_text(statistics.infinities), .is_dimmed = statistics.infinities == 0});
}

void HeatMap::sample(const Tensor& tensor, const PlaneCells& cells) {
  rows_ = static_cast<int>(std::min(cells.rows, most_cells_across));
  columns_ = static_cast<int>(std::min(cells.columns, most_cells_across));
  values_.assign(static_cast<std::size_t>(rows_) * columns_, 0);
  for (std::int64_t row = 0; row < cells.rows; ++row) {
    double* line = values_.data() + row * rows_ / cells.rows * columns_;
    for (std::int64_t column = 0; column < cells.columns; ++column) {
      const double value = tensor.real_at(cells.index_of(row, column));
      double& shown = line[column * columns_ / cells.columns];
      if (std::isnan(value) || std::abs(value) > std::abs(shown)) shown = value;
    }
  }
}

bool HeatMap::draw(const Tensor& tensor, const Statistics& statistics, Plane& plane) {
  const PlaneCells cells(plane, tensor.shape());
  if (sampled_ != plane) sample(tensor, cells);
  sampled_ = plane;

  // Cells are square, unless the plane would then be a sliver.
  const ImVec2 counts(static_cast<float>(columns_), static_cast<float>(rows_));
  const ImVec2 room(ui::available_width(), std::max(ui::remaining_area().GetHeight() - 48, 120.0F));
  const ImVec2 size = ImMax(counts * std::min({room.x / counts.x, room.y / counts.y, 64.0F}), {64, 32});
  const ui::Interaction map =
      ui::place({.role = ui::Role::img, .label = "Heat map", .value = concat(cells.rows, " by ", cells.columns)}, size);
  const auto cell_at = [&](int row, int column) {
    const ImVec2 place(static_cast<float>(column), static_cast<float>(row));
    return ImRect(ImFloor(map.area.Min + place * size / counts),
                  ImFloor(map.area.Min + (place + ImVec2(1, 1)) * size / counts));
  };
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column)
      ui::fill(cell_at(row, column), value_color(values_[row * columns_ + column], statistics));
  }
  draw_scale(statistics, tensor.dtype());
  if (!map.is_hovered) return false;

  const ImVec2 pointed = ImClamp((ImGui::GetMousePos() - map.area.Min) / size * counts, {}, counts - ImVec2(1, 1));
  const int row = static_cast<int>(pointed.y);
  const int column = static_cast<int>(pointed.x);
  const bool is_block = rows_ < cells.rows || columns_ < cells.columns;
  ui::outline(cell_at(row, column), ui::theme().text, 0);
  ui::draw_tooltip(cell_at(row, column), concat(is_block ? "Furthest from zero here: " : "",
                                                figure_text(values_[row * columns_ + column], tensor.dtype())));
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return false;
  if (plane.row_axis != Plane::no_axis) plane.position[plane.row_axis] = (row * cells.rows + rows_ - 1) / rows_;
  if (plane.column_axis != Plane::no_axis)
    plane.position[plane.column_axis] = (column * cells.columns + columns_ - 1) / columns_;
  return true;
}

}  // namespace tl
