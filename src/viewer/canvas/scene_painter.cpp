// Only what is in sight is visited, and what is finer than a few pixels is visited as a whole: so a frame costs about
// the same whatever the size of the graph.
#include "viewer/canvas/scene_painter.h"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "scene/stroke_shape.h"
#include "viewer/canvas/box_looks.h"
#include "viewer/canvas/lettering.h"

namespace tl::canvas {
namespace {

constexpr float grain_pixels = 5;
// Between these zooms a box turns from a mark of solid colour into a card.
constexpr float mark_zoom = 0.2F;
constexpr float card_zoom = 0.36F;
constexpr std::int32_t overhang = 12;  // Shadows, rings and arrowheads reach this far beyond their bounds.

class Painter {
 public:
  Painter(const Scene& scene, const CanvasFrame& frame, const Camera& camera, const Pick& hovered, Shapes& shapes)
      : scene_(scene),
        frame_(frame),
        palette_(*frame.palette),
        hovered_(hovered),
        shapes_(shapes),
        zoom_(static_cast<float>(camera.view().zoom)),
        pixel_ratio_(ImGui::GetIO().DisplayFramebufferScale.x),
        scale_(zoom_ * pixel_ratio_),
        projection_(camera.projection(pixel_ratio_)),
        area_(camera.visible().grown(overhang)),
        grain_(static_cast<std::int32_t>(grain_pixels / zoom_)),
        lettering_(frame, zoom_, pixel_ratio_) {
    if (frame.selected_box) {
      const auto inputs = scene[scene[frame.selected_box].inputs];
      selected_inputs_.assign(inputs.begin(), inputs.end());
      std::ranges::sort(selected_inputs_);
    }
  }

  void paint() {
    scene_.stroke_index.find(area_, grain_, found_);
    std::erase_if(found_,
                  [&](const Entry& entry) { return std::max(entry.bounds.width(), entry.bounds.height()) <= grain_; });
    std::partition(found_.begin(), found_.end(),
                   [&](const Entry& entry) { return !is_lit(scene_.strokes[entry.item].edge); });
    for (const Entry& entry : found_) paint_stroke(scene_.strokes[entry.item]);

    if (lettering_.opacity(TextRole::edge_label) > 0) {
      scene_.label_index.find(area_, 0, found_);
      for (const Entry& entry : found_) paint_label({entry.item});
    }

    scene_.box_index.find(area_, grain_, found_);
    for (const Entry& entry : found_) {
      const BoxLook look = look_in(frame_, scene_, entry.item);
      if (zoom_ <= mark_zoom) {
        shapes_.cards.push_back(mark_of(entry.bounds, projection_, 2 * pixel_ratio_, look.solid));
      } else {
        paint_box({entry.item}, look);
      }
    }
    if (hovered_.box && hovered_.box != frame_.selected_box) paint_ring(hovered_.box, faded(palette_.accent, 0.4F));
    if (frame_.selected_box) paint_ring(frame_.selected_box, palette_.accent);
  }

 private:
  using Entry = SpatialIndex::Entry;

  bool is_lit(EdgeId edge) const {
    return edge == frame_.selected_edge || edge == hovered_.edge || scene_[edge].source == frame_.selected_box ||
           std::ranges::binary_search(selected_inputs_, edge);
  }

  Color color_of(EdgeId edge, bool crosses_devices, Color usual) const {
    return is_lit(edge) ? palette_.accent : crosses_devices ? palette_.boundary : usual;
  }

  void paint_stroke(const Stroke& stroke) {
    const bool is_heavy = stroke.crosses_devices || stroke.edge == frame_.selected_edge;
    const float wanted = (is_heavy ? measures::boundary_width : measures::edge_width) * scale_;
    const float width = std::max(std::round(wanted), 1.0F);
    // A line cannot be thinner than a pixel, so it grows fainter instead.
    const float opacity = is_lit(stroke.edge) ? 1 : 0.45F + 0.7F * wanted;
    const Color color = faded(color_of(stroke.edge, stroke.crosses_devices, palette_.edge), opacity);

    const StrokeShape shape(stroke, scene_.direction);
    const ImVec2 axis(static_cast<float>(std::abs(shape.heading.x)), static_cast<float>(std::abs(shape.heading.y)));
    // Its sides fall between pixels.
    const ImVec2 nudge = ImVec2(axis.y, axis.x) * (std::fmod(width, 2.0F) / 2);
    const auto place = [&](Point point) {
      if (shape.is_straight()) {
        point = {std::clamp(point.x, area_.left, area_.right), std::clamp(point.y, area_.top, area_.bottom)};
      }
      return rounded(projection_(point) - nudge) + nudge;
    };
    const bool shows_arrow = stroke.has_arrow && zoom_ > mark_zoom;
    const ImVec2 end = place(shows_arrow ? shape.to : stroke.to);
    (shape.is_straight() ? shapes_.lines : shapes_.curves)
        .push_back({place(shape.from), end, width / 2, width / 2, axis, color});
    if (shows_arrow)
      shapes_.lines.push_back({end, place(stroke.to), measures::arrow_half_width * scale_, 0, axis, color});
  }

  void paint_label(EdgeId id) const {
    const Bounds& bounds = scene_[id].label_bounds;
    lettering_.write(label_run(scene_, scene_[id]), projection_(bounds.left, bounds.top),
                     color_of(id, scene_[id].crosses_devices, palette_.quiet_text));
  }

  void paint_box(BoxId id, const BoxLook& look) {
    const Box& box = scene_[id];
    const float detail = ImSaturate((zoom_ - mark_zoom) / (card_zoom - mark_zoom));
    const Color header = mix(look.solid, look.header, detail);
    const Card card{.min = rounded(projection_(box.bounds.left, box.bounds.top)),
                    .max = rounded(projection_(box.bounds.right, box.bounds.bottom)),
                    .radius = static_cast<float>(corner_radius_of(box)) * scale_,
                    .header_height = std::round(measures::header_height * scale_),
                    .border_width = std::max(std::round(look.border_width * scale_), 1.0F),
                    .shadow_blur = 4 * scale_,
                    .header = header,
                    .body = box.rows.empty() ? header : mix(look.solid, palette_.surface, detail),
                    .border = mix(look.solid, look.border, detail),
                    .shadow = faded(palette_.shadow, detail)};
    if (box.is_fold()) {
      Card& behind = shapes_.cards.emplace_back(card);
      const ImVec2 offset = rounded(ImVec2(1, 1) * (measures::fold_offset * scale_));
      behind.min += offset;
      behind.max += offset;
      behind.body = header;
    }
    shapes_.cards.push_back(card);
    if (lettering_.opacity(TextRole::title) == 0) return;
    runs_of(scene_, box, runs_);
    for (const TextRun& run : runs_) lettering_.write(run, card.min, look.color_of(run.role, palette_));
  }

  // It keeps its thickness at any zoom, so that the selection can be found from far away.
  void paint_ring(BoxId id, Color color) {
    const Box& box = scene_[id];
    if (!box.bounds.touches(area_)) return;
    const float width = std::round(2 * pixel_ratio_ * std::max(zoom_, 1.0F));
    const ImVec2 gap(2 * width, 2 * width);
    const std::int32_t behind = box.is_fold() ? measures::fold_offset : 0;
    shapes_.cards.push_back({.min = rounded(projection_(box.bounds.left, box.bounds.top)) - gap,
                             .max = rounded(projection_(box.bounds.right + behind, box.bounds.bottom + behind)) + gap,
                             .radius = static_cast<float>(corner_radius_of(box)) * scale_ + gap.x,
                             .border_width = width,
                             .border = color});
  }

  const Scene& scene_;
  const CanvasFrame& frame_;
  const Palette& palette_;
  const Pick& hovered_;
  Shapes& shapes_;
  float zoom_;
  float pixel_ratio_;
  float scale_;
  Projection projection_;
  Bounds area_;
  std::int32_t grain_;
  Lettering lettering_;
  std::vector<EdgeId> selected_inputs_;
  std::vector<Entry> found_;
  std::vector<TextRun> runs_;
};

}  // namespace

Card mark_of(const Bounds& bounds, const Projection& projection, float least_size, Color color) {
  const ImVec2 min = projection(bounds.left, bounds.top);
  const ImVec2 max = projection(bounds.right, bounds.bottom);
  const ImVec2 growth = ImMax(ImVec2(least_size, least_size) - (max - min), {}) / 2;
  const auto radius = static_cast<float>(measures::corner_radius * projection.scale_y);
  return {.min = min - growth, .max = max + growth, .radius = radius, .header = color, .body = color};
}

void paint_scene(const Scene& scene, const CanvasFrame& frame, const Camera& camera, const Pick& hovered,
                 Shapes& shapes) {
  shapes.clear();
  Painter(scene, frame, camera, hovered, shapes).paint();
}

}  // namespace tl::canvas
