#include "viewer/panels/result_pictures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "core/text.h"
#include "viewer/panels/form_rows.h"
#include "viewer/ui/containers.h"

namespace tl {
namespace {

constexpr float tallest_picture = 420;
constexpr double usual_threshold = 0.5;
constexpr std::size_t most_boxes = 200;
constexpr std::size_t most_rows = 8;
constexpr std::uint8_t mask_opacity = 150;

ImRect place_picture(const ui::Texture& texture, std::string_view label, std::string value = {}) {
  const ImVec2 size = texture.size_within({ui::available_width(), tallest_picture});
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::floor((ui::available_width() - size.x) / 2));
  const ImRect area =
      ui::place({.role = ui::Role::img, .label = std::string(label), .value = std::move(value)}, size).area;
  texture.draw(area, ui::corner_radius);
  ui::outline(area, ui::theme().border);
  return area;
}

void draw_legend_row(Color color, const std::string& name, const std::string& figure, const std::string& note = {}) {
  const ui::Theme& theme = ui::theme();
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const ui::Interaction row = ui::place(
      {.role = ui::Role::listitem, .label = name, .value = note.empty() ? figure : concat(figure, "\n", note)},
      {0, 24});
  ImGui::PopStyleVar();
  const ImRect swatch = ui::area_at(row.area.Min + ImVec2(0, 7), {10, 10});
  ui::fill(swatch, color, 3);
  if (color.alpha == 0) ui::outline(swatch, theme.faint, 3);
  const float note_width = ui::measure(note, ui::Style::small).x;
  ui::draw_line(ui::inset(row.area, 18, 68 + note_width), name, ui::Style::body, theme.text);
  ui::draw_line(ui::inset(row.area, 18, 60), note, ui::Style::small, theme.faint, ui::Align::right);
  ui::draw_line(row.area, figure, ui::Style::code, theme.quiet, ui::Align::right);
}

void draw_box(const ImRect& picture, const Detection& detection, const std::string& name) {
  const auto corner = [&](std::size_t first) {
    const ImVec2 shares(static_cast<float>(detection.box[first]), static_cast<float>(detection.box[first + 1]));
    return ImFloor(picture.Min + ImClamp(shares, {0, 0}, {1, 1}) * picture.GetSize());
  };
  const ImRect box(corner(0), corner(2));
  const Color color = class_color(detection.label);
  ImGui::GetWindowDrawList()->AddRect(box.Min, box.Max, ui::packed(color), 2, 0, 2);
  // Among small boxes, whole names would hide the picture.
  std::string text = concat(name, " ", std::lround(detection.score * 100), "%");
  if (ui::measure(text, ui::Style::caption).x > box.GetWidth() + 24)
    text = concat(std::lround(detection.score * 100), "%");
  const ImVec2 size(ui::measure(text, ui::Style::caption).x + 8, 16);
  const ImRect tag = ui::area_at(ImMax(ImMin(box.Min - ImVec2(1, size.y), picture.Max - size), picture.Min), size);
  ui::fill(tag, color, 2);
  ui::draw_line(tag, text, ui::Style::caption, Palette::light().text, ui::Align::center);
}

std::string corners_text(const Detection& detection) {
  const auto side = [&](std::size_t index) { return std::round(detection.box[index] * 100) / 100 + 0.0; };
  return concat(side(0), ", ", side(1), " to ", side(2), ", ", side(3));
}

}  // namespace

void draw_detections(const Detections& detections, const ui::Texture& backdrop, const ClassNames& names,
                     std::string& threshold) {
  if (detections.lacks_anchors) {
    ui::notice(Severity::note, "",
               "These look like offsets from anchors that the file does not hold, so no boxes can be drawn.");
    return;
  }
  const std::optional<double> typed = parse_real(threshold);
  const double lowest = typed ? *typed / (*typed > 1 ? 100 : 1) : usual_threshold;
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(detections.found, [&](const Detection& each) { return each.score >= lowest; }));
  const std::span<const Detection> shown = std::span(detections.found).first(std::min(count, most_boxes));

  const ImRect picture = place_picture(backdrop, "Boxes over the input", concat(count));
  for (auto each = shown.rbegin(); each != shown.rend(); ++each) draw_box(picture, *each, names.name_of(each->label));
  for (const Detection& each : shown.first(std::min(count, most_rows))) {
    draw_legend_row(class_color(each.label), names.name_of(each.label), percent_text(each.score), corners_text(each));
  }
  if (count > most_rows) ui::paragraph(concat("and ", grouped_text(count - most_rows), " more"), ui::theme().quiet);
  if (count == 0) {
    const std::string best =
        detections.found.empty() ? "" : concat(" The best scores ", short_number_text(detections.found[0].score), ".");
    ui::paragraph(concat("Nothing was found.", best, " Is the preset the model's?"), ui::theme().quiet);
  }
  ui::space(8);
  draw_field("Lowest score", "Lowest score", threshold, concat(usual_threshold));
}

void PlanarView::make_mask(const Tensor& reals) {
  const std::vector<std::int32_t> classes = classes_of(reals, output_.axes);
  Picture picture = Picture::blank(output_.axes.width, output_.axes.height);
  std::map<std::int32_t, std::size_t> counts;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    ++counts[classes[index]];
    Color color = class_color(classes[index]);
    color.alpha = classes[index] == 0 ? 0 : mask_opacity;
    std::memcpy(&picture.pixels[index * Picture::pixel_bytes], &color, sizeof color);
  }
  for (const auto [label, count] : counts)
    regions_.push_back({label, static_cast<double>(count) / static_cast<double>(classes.size())});
  std::ranges::stable_sort(regions_, std::greater(), &Region::share);
  regions_.resize(std::min(regions_.size(), most_rows));
  mask_ = ui::Texture(picture);
}

void PlanarView::draw(const Tensor& reals, const ui::Texture& backdrop, const ClassNames& names) {
  if (output_.can_be_image && output_.can_be_mask)
    draw_choice("Show as", std::array<std::string, 2>{"Image", "Mask"}, shows_mask_);
  if (!shows_mask_) {
    if (!image_) image_ = ui::Texture(picture_of(reals, output_.axes));
    place_picture(image_, "Image", concat(output_.axes.width, "×", output_.axes.height));
    return;
  }
  if (!mask_) make_mask(reals);
  mask_.draw(place_picture(backdrop, "Mask over the input"), ui::corner_radius);
  for (const auto [label, share] : regions_) {
    draw_legend_row(label == 0 ? Color{} : class_color(label), names.name_of(label), percent_text(share));
  }
  ui::space(14);
}

}  // namespace tl
