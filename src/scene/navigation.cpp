#include "scene/navigation.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "scene/stroke_shape.h"
#include "scene/typography.h"

namespace tl {
namespace {

ValueId constant_at(const Scene& scene, const Box& box, Point point) {
  const std::int32_t depth = point.y - box.bounds.top - measures::header_height - measures::rows_padding;
  const auto row = static_cast<std::uint32_t>(depth / measures::row_height);
  return depth >= 0 && row < box.rows.count ? scene[box.rows][row].value : ValueId{};
}

std::vector<BoxId> producers_of(const Scene& scene, BoxId box) {
  std::vector<BoxId> boxes;
  for (const EdgeId edge : scene[scene[box].inputs]) boxes.push_back(scene[edge].source);
  return boxes;
}

std::vector<BoxId> consumers_of(const Scene& scene, BoxId box) {
  std::vector<BoxId> boxes;
  for (const Edge& edge : scene[scene[box].outputs]) {
    boxes.insert(boxes.end(), scene[edge.targets].begin(), scene[edge.targets].end());
  }
  return boxes;
}

std::vector<BoxId> siblings_of(const Scene& scene, BoxId box) {
  std::vector<BoxId> boxes;
  const auto gather = [&](auto one_way, auto other_way) {
    std::vector<BoxId> shared = one_way(scene, box);
    std::ranges::sort(shared);
    shared.erase(std::unique(shared.begin(), shared.end()), shared.end());
    for (const BoxId middle : shared) std::ranges::copy(other_way(scene, middle), std::back_inserter(boxes));
  };
  gather(producers_of, consumers_of);
  gather(consumers_of, producers_of);
  return boxes;
}

// With x across the scene's direction and y along it.
Point upright_place(const Scene& scene, BoxId box) {
  const Bounds& bounds = scene[box].bounds;
  return scene.direction == Direction::top_down ? Point{bounds.center().x, bounds.top}
                                                : Point{bounds.center().y, bounds.left};
}

BoxId first_box(const Scene& scene) {
  BoxId first;
  const auto order = [&](BoxId box) { return std::pair(upright_place(scene, box).y, upright_place(scene, box).x); };
  for (std::uint32_t box = 0; box < scene.boxes.size(); ++box) {
    if (!first || order({box}) < order(first)) first = {box};
  }
  return first;
}

}  // namespace

Pick pick_at(const Scene& scene, Point point, std::int32_t reach) {
  const Bounds spot = Bounds::between(point, point);
  std::vector<SpatialIndex::Entry> found;
  scene.box_index.find(spot, 0, found);
  if (!found.empty()) return {{found[0].item}, constant_at(scene, scene.boxes[found[0].item], point)};
  scene.label_index.find(spot, 0, found);
  if (!found.empty()) return {.edge = {found[0].item}};

  Pick pick;
  double nearest = reach;
  scene.stroke_index.find(spot.grown(reach), 0, found);
  for (const SpatialIndex::Entry& entry : found) {
    const Stroke& stroke = scene.strokes[entry.item];
    const double distance = std::min(StrokeShape(stroke, scene.direction).distance_to(point),
                                     std::hypot(stroke.to.x - point.x, stroke.to.y - point.y));
    if (distance > nearest) continue;
    nearest = distance;
    pick.edge = stroke.edge;
  }
  return pick;
}

BoxId box_towards(const Scene& scene, BoxId from, Arrow arrow) {
  if (!from) return first_box(scene);
  const bool is_onward = arrow == Arrow::down || arrow == Arrow::right;
  const bool is_along = (arrow == Arrow::up || arrow == Arrow::down) == (scene.direction == Direction::top_down);
  const Point here = upright_place(scene, from);
  BoxId best;
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const BoxId box : (is_along ? is_onward ? consumers_of : producers_of : siblings_of)(scene, from)) {
    const Point there = upright_place(scene, box);
    if (!is_along && (is_onward ? there.x <= here.x : there.x >= here.x)) continue;
    // The nearest layer comes first.
    const std::int64_t distance = (std::int64_t{std::abs(there.y - here.y)} << 31U) + std::abs(there.x - here.x);
    if (distance >= least) continue;
    least = distance;
    best = box;
  }
  return best;
}

}  // namespace tl
