#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "viewer/commands.h"
#include "viewer/shell/parts.h"

namespace tl {
namespace {

struct Sample {
  std::string_view format;
  std::string_view file;
  Category color;
};

constexpr std::array samples{Sample{"TOSA", "digits.tosa", Category::convolution},
                             Sample{"MindSpore Lite", "digits.ms", Category::pooling},
                             Sample{"OpenVINO IR", "digits.xml", Category::activation},
                             Sample{"Vitis AI", "digits.xmodel", Category::quantization}};

// Wraps between words, with each line in the middle.
void draw_centered(std::string_view text, ui::Style style, Color color, float width,
                   ui::Role role = ui::Role::paragraph) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, ' ')) {
    if (!lines.empty() && ui::measure(concat(lines.back(), " ", word), style).x <= width) {
      lines.back() += concat(" ", word);
    } else {
      lines.emplace_back(word);
    }
  }
  const float height = ui::measure({}, style).y + 2;
  const ImRect area =
      ui::place({.role = role, .label = std::string(text)}, {width, height * static_cast<float>(lines.size())}).area;
  ImRect line = ui::area_at(area.Min, {width, height});
  for (const std::string& words : lines) {
    ui::draw_line(line, words, style, color, ui::Align::center);
    line.TranslateY(height);
  }
}

void draw_dashes(const ImRect& area, Color color) {
  constexpr float corner = 12;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const std::array corners{area.GetTL(), area.GetTR(), area.GetBR(), area.GetBL()};
  for (std::size_t side = 0; side < corners.size(); ++side) {
    const ImVec2 span = corners[(side + 1) % 4] - corners[side];
    const float length = std::abs(span.x + span.y);
    const ImVec2 along = span / length;
    const float start = IM_PI * (1 + static_cast<float>(side) / 2);
    list.PathArcTo(corners[side] + (along + ImVec2(-along.y, along.x)) * corner, corner, start, start + IM_PI / 2);
    list.PathStroke(ui::packed(color), 0, 1.5F);
    const int steps = static_cast<int>((length - 2 * corner) / 12) * 2 + 1;
    const ImVec2 step = along * ((length - 2 * corner) / static_cast<float>(steps));
    for (int index = 1; index < steps; index += 2) {
      const ImVec2 from = corners[side] + along * corner + step * static_cast<float>(index);
      list.PathLineTo(from);
      list.PathLineTo(from + step);
      list.PathStroke(ui::packed(color), 0, 1.5F);
    }
  }
}

void draw_drop_zone(Workspace& workspace, float width) {
  const ui::Theme& theme = ui::theme();
  const ImRect zone = ui::area_at(ImGui::GetCursorScreenPos(), {width, 156});
  ui::fill(zone, theme.panel, 12);
  draw_dashes(zone, mix(theme.border, theme.faint, 0.45F));
  ui::space(26);
  draw_centered("Drop a model here", ui::Style::title, theme.text, width);
  ImGui::SetCursorScreenPos({zone.GetCenter().x - 76, zone.Min.y + 66});
  if (ui::button("Choose files", {.icon = ui::Icon::folder, .look = ui::Look::primary, .width = 152})) {
    run_command(workspace, "o");
  }
  ui::space(10);
  draw_centered("Files stay on this device. Drop an .xml with its .bin.", ui::Style::small, theme.quiet, width);
  ImGui::SetCursorScreenPos(zone.GetBL());
}

void draw_sample(Workspace& workspace, const Sample& sample, float width) {
  const ui::Theme& theme = ui::theme();
  const ui::Interaction item = ui::place({.label = concat("Sample in ", sample.format)}, {width, 58});
  ui::draw_card(item.area, 10);
  if (item.is_hovered) ui::outline(item.area, theme.accent, 10);
  const Color color = theme.palette->color_of(sample.color);
  const ImRect tile = ui::area_at(item.area.Min + ImVec2(12, 12), {34, 34});
  ui::fill(tile, mix(theme.raised, color, 0.16F), 8);
  ui::draw_icon(ui::Icon::top_down, tile.GetCenter(), color);
  const ImRect line = ui::area_at(item.area.Min + ImVec2(56, 11), {width - 62, 18});
  ui::draw_line(line, sample.format, ui::Style::strong, theme.text);
  ui::draw_line(ui::area_at(line.GetBL(), line.GetSize()), sample.file, ui::Style::small, theme.quiet);
  if (item.was_pressed) workspace.link.tell_page(Message("open-sample").set("name", sample.file));
}

}  // namespace

void draw_start_page(Workspace& workspace, const ImRect& area) {
  const ui::Theme& theme = ui::theme();
  ui::clear(area, theme.palette->background);
  const float width = std::min(area.GetWidth() - 40, 700.0F);
  const int columns = width < 680 ? 2 : 4;
  const float height = columns == 2 ? 600 : 540;
  const ImVec2 padding(std::floor((area.GetWidth() - width) / 2),
                       std::max(std::floor((area.GetHeight() - height) / 2), 20.0F));
  const ui::Region region("start", area, padding);

  ImGui::Dummy({width, 60});
  draw_logo(ui::last_area().GetCenter(), 56);
  draw_centered("Tensorloupe", ui::Style::display, theme.text, width, ui::Role::heading);
  draw_centered("View, check and run TOSA, TFLite, ONNX, MindSpore Lite, OpenVINO and Vitis AI models in your browser.",
                ui::Style::body, theme.quiet, width);
  ui::space(20);
  draw_drop_zone(workspace, width);
  ui::space(28);
  draw_centered("Or try a small digit classifier", ui::Style::small, theme.quiet, width);
  for (const Sample& sample : samples) {
    if ((&sample - samples.data()) % columns != 0) ImGui::SameLine();
    draw_sample(workspace, sample, std::floor((width + 8) / static_cast<float>(columns)) - 8);
  }
  ui::space(14);
  constexpr std::string_view browse = "Browse the operator catalogs";
  const ui::Button options{.icon = ui::Icon::book, .look = ui::Look::quiet};
  ImGui::SetCursorPosX(padding.x + std::floor((width - ui::button_width(browse, options)) / 2));
  if (ui::button(browse, options)) {
    workspace.panel = "Catalog";
  }
}

}  // namespace tl
