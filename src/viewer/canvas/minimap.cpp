#include "viewer/canvas/minimap.h"

#include <imgui_internal.h>

#include <algorithm>
#include <utility>

#include "viewer/canvas/box_looks.h"
#include "viewer/canvas/scene_painter.h"

namespace tl::canvas {
namespace {

// In CSS pixels.
constexpr float longest_side = 220;
constexpr float shortest_side = 44;
constexpr float largest_area = 120 * 120;
constexpr float inset = 14;
constexpr float padding = 8;
constexpr float minimap_grain_pixels = 3;
constexpr float least_window = 6;

}  // namespace

void Minimap::place(const Scene& scene, const CanvasFrame& frame, const Camera& camera) {
  const Bounds visible = camera.visible();
  const float longest = std::min(longest_side, 0.4F * std::min(frame.size.x, frame.size.y));
  is_shown_ = frame.shows_minimap && !scene.boxes.empty() && longest > shortest_side &&
              visible.joined(scene.bounds.grown(-measures::scene_margin)) != visible;
  if (!is_shown_) return;
  const ImVec2 extent(static_cast<float>(scene.bounds.width()), static_cast<float>(scene.bounds.height()));
  const float scale = std::min(longest / std::max(extent.x, extent.y), std::sqrt(largest_area / extent.x / extent.y));
  const ImVec2 size = rounded(ImMax(extent * scale, {shortest_side, shortest_side}));
  max_ = rounded(frame.position + frame.size - ImVec2(inset, inset + frame.minimap_lift));
  min_ = max_ - size - ImVec2(2 * padding, 2 * padding);
  projection_ = {size.x / extent.x, size.y / extent.y, min_.x + padding, min_.y + padding};

  const auto grain = static_cast<std::int32_t>(minimap_grain_pixels / scale);
  if (std::exchange(grain_, grain) == grain) return;
  scene.box_index.find(scene.bounds, grain, boxes_);
  scene.stroke_index.find(scene.bounds, grain, strokes_);
  std::erase_if(strokes_, [&](const SpatialIndex::Entry& entry) {
    return std::max(entry.bounds.width(), entry.bounds.height()) <= grain / 2 || entry.child_count > 0;
  });
  // A group of boxes would show as a slab as wide as the graph; the one that stands for it shows its shape.
  for (SpatialIndex::Entry& entry : boxes_) entry.bounds = scene.boxes[entry.item].bounds;
}

bool Minimap::contains(ImVec2 position) const { return is_shown_ && ImRect(min_, max_).Contains(position); }

void Minimap::paint(const Scene& scene, const CanvasFrame& frame, const Camera& camera, const ShapeRenderer& renderer) {
  if (!is_shown_) return;
  const Palette& palette = *frame.palette;
  const float ratio = ImGui::GetIO().DisplayFramebufferScale.x;
  const float hairline = std::max(std::floor(ratio), 1.0F);
  const Projection to_pixels{projection_.scale_x * ratio, projection_.scale_y * ratio, projection_.origin_x * ratio,
                             projection_.origin_y * ratio};
  backing_.cards = {{.min = rounded(min_ * ratio),
                     .max = rounded(max_ * ratio),
                     .radius = 9 * ratio,
                     .border_width = hairline,
                     .shadow_blur = 8 * ratio,
                     .header = palette.surface,
                     .body = palette.surface,
                     .border = mix(palette.surface, palette.edge, 0.3F),
                     .shadow = palette.shadow}};
  shapes_.clear();
  const ImVec2 axis = scene.direction == Direction::top_down ? ImVec2(0, 1) : ImVec2(1, 0);
  for (const SpatialIndex::Entry& entry : strokes_) {
    const Stroke& stroke = scene.strokes[entry.item];
    (stroke.from.x == stroke.to.x || stroke.from.y == stroke.to.y ? shapes_.lines : shapes_.curves)
        .push_back({to_pixels(stroke.from), to_pixels(stroke.to), 0.5F, 0.5F, axis, faded(palette.edge, 0.45F)});
  }
  for (const SpatialIndex::Entry& entry : boxes_) {
    const Color color = mix(palette.surface, look_in(frame, scene, entry.item).solid, 0.7F);
    shapes_.cards.push_back(mark_of(entry.bounds, to_pixels, 1.25F * ratio, color));
  }

  Card window = mark_of(camera.visible(), to_pixels, least_window * ratio, faded(palette.accent, 0.12F));
  const ImVec2 low = (min_ + ImVec2(padding, padding) / 2) * ratio;
  const ImVec2 high = (max_ - ImVec2(padding, padding) / 2) * ratio;
  const ImVec2 least(least_window * ratio, least_window * ratio);
  window.min = rounded(ImClamp(window.min, low, high - least));
  window.max = rounded(ImClamp(window.max, low + least, high));
  window.radius = 3 * ratio;
  window.border_width = std::round(1.4F * ratio);
  window.border = palette.accent;
  shapes_.cards.push_back(window);

  renderer.add_to(*ImGui::GetWindowDrawList(), backing_);
  renderer.add_to(*ImGui::GetWindowDrawList(), shapes_);
}

}  // namespace tl::canvas
