#include "scene/svg.h"

#include <array>
#include <utility>

#include "core/text.h"
#include "scene/box_look.h"
#include "scene/stroke_shape.h"
#include "scene/typography.h"

namespace tl {
namespace {

std::string color_text(Color color) {
  std::string text = "#";
  for (const unsigned part : {color.red, color.green, color.blue}) {
    for (const unsigned digit : {part >> 4U, part & 15U}) text += "0123456789abcdef"[digit];
  }
  return text;
}

// Whole numbers and halves are written exactly, however far they are from the origin.
std::string coordinate(double value) {
  return value == std::floor(value) ? concat(static_cast<std::int64_t>(value)) : number_text(value);
}

std::string pair_text(double x, double y) { return concat(coordinate(x), ' ', coordinate(y)); }

class SvgWriter {
 public:
  SvgWriter(const Scene& scene, const Palette& palette) : scene_(scene), palette_(palette) {}

  std::string write() && {
    const std::int32_t width = scene_.bounds.width();
    const std::int32_t height = scene_.bounds.height();
    svg_ = concat("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", width, "\" height=\"", height,
                  "\" viewBox=\"0 0 ", width, ' ', height,
                  "\" font-family=\"'IBM Plex Sans', 'Helvetica Neue', Helvetica, Arial, sans-serif\">\n",
                  "<rect width=\"100%\" height=\"100%\" fill=\"", color_text(palette_.background), "\"/>\n");
    for (const Edge& edge : scene_.edges) write_edge(edge);
    for (const Box& box : scene_.boxes) write_box(box);
    svg_ += "</svg>\n";
    return std::move(svg_);
  }

 private:
  void write_edge(const Edge& edge) {
    svg_ += "<g class=\"edge\">";
    write_strokes(edge, false);
    if (edge.crosses_devices) write_strokes(edge, true);
    const Color color = edge.crosses_devices ? palette_.boundary : palette_.quiet_text;
    if (!edge.label.empty()) write_text(label_run(scene_, edge), edge.label_bounds, color);
    svg_ += "</g>\n";
  }

  // The strokes between devices are drawn a second time, over the whole edge.
  void write_strokes(const Edge& edge, bool is_boundary) {
    std::string line;
    std::string arrows;
    for (const Stroke& stroke : scene_[edge.strokes]) {
      if (is_boundary && !stroke.crosses_devices) continue;
      const StrokeShape shape(stroke, scene_.direction);
      const auto [x, y] = shape.to;
      line += concat('M', pair_text(shape.from.x, shape.from.y));
      if (shape.is_straight()) {
        line += concat('L', pair_text(x, y));
      } else {
        const double half_x = shape.heading.x == 0 ? 0 : (x - shape.from.x) / 2.0;
        const double half_y = shape.heading.y == 0 ? 0 : (y - shape.from.y) / 2.0;
        line += concat('C', pair_text(shape.from.x + half_x, shape.from.y + half_y), ' ',
                       pair_text(x - half_x, y - half_y), ' ', pair_text(x, y));
      }
      if (!stroke.has_arrow) continue;
      const double side_x = shape.heading.y * double{measures::arrow_half_width};
      const double side_y = shape.heading.x * double{measures::arrow_half_width};
      arrows += concat('M', pair_text(stroke.to.x, stroke.to.y), 'L', pair_text(x - side_x, y - side_y), ' ',
                       pair_text(x + side_x, y + side_y), 'Z');
    }
    const std::string color = color_text(is_boundary ? palette_.boundary : palette_.edge);
    svg_ += concat("<path d=\"", line, "\" fill=\"none\" stroke=\"", color, "\" stroke-width=\"",
                   is_boundary ? measures::boundary_width : measures::edge_width, "\"/><path d=\"", arrows,
                   "\" fill=\"", color, "\"/>");
  }

  void write_box(const Box& box) {
    const BoxLook look = look_of(box, palette_);
    const Bounds& at = box.bounds;
    const std::int32_t radius = corner_radius_of(box);
    const auto write_card = [&](std::int32_t offset, std::string_view fill, Color border, float border_width) {
      svg_ += concat("<rect x=\"", at.left + offset, "\" y=\"", at.top + offset, "\" width=\"", at.width(),
                     "\" height=\"", at.height(), "\" rx=\"", radius, "\" fill=\"", fill, "\" stroke=\"",
                     color_text(border), "\" stroke-width=\"", border_width, "\"/>");
    };
    const std::string header = color_text(look.header);
    svg_ += "<g class=\"box\">";
    if (box.is_fold()) write_card(measures::fold_offset, header, look.border, measures::border_width);
    if (!box.rows.empty()) {
      write_card(0, color_text(palette_.surface), look.border, 0);
      const std::string arc = concat('a', radius, ' ', radius, " 0 0 1 ", radius, ' ');
      svg_ +=
          concat("<path d=\"M", at.left, ' ', at.top + measures::header_height, 'V', at.top + radius, arc, -radius, 'H',
                 at.right - radius, arc, radius, 'V', at.top + measures::header_height, "Z\" fill=\"", header, "\"/>");
    }
    write_card(0, box.rows.empty() ? header : "none", look.border, look.border_width);
    runs_of(scene_, box, runs_);
    for (const TextRun& run : runs_) write_text(run, at, look.color_of(run.role, palette_));
    svg_ += "</g>\n";
  }

  void write_text(const TextRun& run, const Bounds& within, Color color) {
    const std::string_view anchor = run.anchor == 0   ? ""
                                    : run.anchor == 1 ? " text-anchor=\"end\""
                                                      : " text-anchor=\"middle\"";
    svg_ += concat("<text x=\"", coordinate(within.left + double{run.x}), "\" y=\"",
                   coordinate(within.top + double{run.baseline}), "\" font-size=\"", font_size(run.role), '"', anchor,
                   is_strong(run.role) ? " font-weight=\"600\"" : "", " fill=\"", color_text(color), "\">",
                   markup_text(run.text), "</text>");
  }

  const Scene& scene_;
  const Palette& palette_;
  std::vector<TextRun> runs_;
  std::string svg_;
};

}  // namespace

std::string svg_of(const Scene& scene, const Palette& palette) { return SvgWriter(scene, palette).write(); }

}  // namespace tl
