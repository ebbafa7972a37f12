#include "viewer/panels/tensor_tiles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/text.h"
#include "viewer/panels/form_rows.h"
#include "viewer/panels/tensor_plots.h"

namespace tl {
namespace {

constexpr std::int64_t sheet_side = 8;  // In tiles.
constexpr std::int64_t page_size = sheet_side * sheet_side;
constexpr std::int64_t most_tile_pixels = 128;
constexpr float gap = 4;

// Each pixel has the value of its block that is furthest from zero, so that an outlier is never averaged away.
std::vector<double> sampled(const Tensor& tensor, const ImageAxes& axes, std::int64_t map, std::int64_t width,
                            std::int64_t height) {
  std::vector<double> values(static_cast<std::size_t>(width * height));
  for (std::int64_t y = 0; y < axes.height; ++y) {
    for (std::int64_t x = 0; x < axes.width; ++x) {
      const double value = tensor.real_at(axes.index_of(map, y, x));
      double& shown = values[static_cast<std::size_t>(y * height / axes.height * width + x * width / axes.width)];
      if (std::isnan(value) || std::abs(value) > std::abs(shown)) shown = value;
    }
  }
  return values;
}

}  // namespace

std::optional<ImageAxes> map_axes_of(const Model& model, ValueId value, Dims dims) {
  ChannelPlace usual = ChannelPlace::unstated;
  for (const ValueId input : model[model.graphs()[0].inputs].first(model.graphs()[0].inputs.empty() ? 0 : 1)) {
    const auto axes = picture_axes_of(model.type_of(input), channel_place_of(model[model[input].layout]));
    if (axes) usual = axes->place;
  }
  const auto axes =
      image_axes_of(dims, value ? channel_place_of(model[model[value].layout]) : ChannelPlace::unstated, usual);
  return axes && axes->width * axes->height > 1 && axes->images * axes->channels > 0 ? axes : std::nullopt;
}

void TensorTiles::start(const ImageAxes& axes) {
  axes_ = axes;
  first_ = 0;
  is_stale_ = true;
}

void TensorTiles::paint(const Tensor& tensor, const Statistics& statistics) {
  const std::int64_t width = std::min(axes_.width, most_tile_pixels);
  const std::int64_t height = std::min(axes_.height, most_tile_pixels);
  Picture sheet = Picture::blank(width * sheet_side, height * sheet_side);
  spans_.assign(static_cast<std::size_t>(std::min(axes_.images * axes_.channels - first_, page_size)),
                {INFINITY, -INFINITY});
  for (std::int64_t tile = 0; tile < std::ssize(spans_); ++tile) {
    const std::vector<double> values = sampled(tensor, axes_, first_ + tile, width, height);
    Span& span = spans_[static_cast<std::size_t>(tile)];
    for (const double value : values) {
      if (std::isfinite(value)) span = {std::min(span.lowest, value), std::max(span.highest, value)};
    }
    const Statistics scale = shares_scale_ ? statistics : Statistics{.lowest = span.lowest, .highest = span.highest};
    for (std::int64_t at = 0; at < width * height; ++at) {
      const Color color = value_color(values[static_cast<std::size_t>(at)], scale);
      const std::size_t offset =
          sheet.offset_of(tile / sheet_side * height + at / width, tile % sheet_side * width + at % width);
      std::memcpy(&sheet.pixels[offset], &color, sizeof color);
    }
  }
  sheet_ = ui::Texture(sheet);
  is_stale_ = false;
  is_painted_dark_ = ui::theme().palette->is_dark;
}

Plane TensorTiles::plane_of(std::int64_t map, std::size_t rank) const {
  const bool is_first = axes_.place == ChannelPlace::first;
  const int row_axis = static_cast<int>(rank) - (is_first ? 2 : 3);
  Plane plane{Shape(rank, 0), row_axis, row_axis + 1};
  if (rank == 4) plane.position[0] = map / axes_.channels;
  plane.position[is_first ? rank - 3 : rank - 1] = map % axes_.channels;
  return plane;
}

void TensorTiles::draw_controls(const Tensor& tensor) {
  ChannelPlace place = axes_.place;
  if (draw_choice("Layout", std::array<std::string, 2>{"NCHW", "NHWC"}, place,
                  std::to_underlying(ChannelPlace::first))) {
    start(*image_axes_of(tensor.shape(), place));
  }
  const std::int64_t count = axes_.images * axes_.channels;
  if (count > 1)
    is_stale_ |= draw_choice("Colour scale", std::array<std::string, 2>{"Each its own", "Shared"}, shares_scale_);
  if (count <= page_size) return;
  draw_caption(concat("Maps ", first_, " to ", std::min(first_ + page_size, count) - 1, " of ", grouped_text(count)),
               2 * ui::control_height + ImGui::GetStyle().ItemSpacing.x);
  for (const std::int64_t step : {-page_size, page_size}) {
    if (step > 0) ImGui::SameLine();
    const ui::Button options{.icon = step > 0 ? ui::Icon::chevron_down : ui::Icon::chevron_up,
                             .shows_label = false,
                             .is_enabled = first_ + step >= 0 && first_ + step < count};
    if (!ui::button(step > 0 ? "Next maps" : "Previous maps", options)) continue;
    first_ += step;
    is_stale_ = true;
  }
}

std::optional<Plane> TensorTiles::draw(const Tensor& tensor, const Statistics& statistics) {
  if (is_stale_ || is_painted_dark_ != ui::theme().palette->is_dark) paint(tensor, statistics);
  const float room = ui::available_width() + gap;
  const auto count = static_cast<float>(spans_.size());
  const float across = std::min(std::max(std::floor(room / (count > 24 ? 56.0F : 84.0F)), 1.0F), std::max(count, 2.0F));
  const float width = std::floor(room / across) - gap;
  const ImVec2 size(
      width,
      std::floor(width * std::clamp(static_cast<float>(axes_.height) / static_cast<float>(axes_.width), 0.25F, 2.0F)));
  std::optional<Plane> pressed;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
  for (std::int64_t tile = 0; tile < std::ssize(spans_); ++tile) {
    if (tile % static_cast<std::int64_t>(across) != 0) ImGui::SameLine();
    const auto [lowest, highest] = spans_[static_cast<std::size_t>(tile)];
    const std::string label = concat("Map ", first_ + tile);
    const std::string range =
        lowest > highest ? "nothing finite" : concat(short_number_text(lowest), " to ", short_number_text(highest));
    const ui::Interaction item = ui::place({.role = ui::Role::option, .label = label, .value = range}, size);
    if (!item.is_visible) continue;
    const std::int64_t row = tile / sheet_side;
    const ImVec2 cell(static_cast<float>(tile % sheet_side), static_cast<float>(row));
    sheet_.draw(item.area, 0, {cell / sheet_side, (cell + ImVec2(1, 1)) / sheet_side});
    ui::outline(item.area, item.is_hovered ? ui::theme().accent : ui::theme().border, 0);
    if (item.is_pointed_out) ui::draw_tooltip(item.area, concat(label, ": ", range));
    if (item.was_pressed) pressed = plane_of(first_ + tile, tensor.shape().size());
  }
  ImGui::PopStyleVar();
  ui::space(12);
  draw_controls(tensor);
  return pressed;
}

}  // namespace tl
