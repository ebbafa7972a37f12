#include "viewer/compare/linked_views.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tl {
namespace {

// So many anchors to each side of the middle have a say in where the other view goes.
constexpr std::ptrdiff_t nearby_anchors = 16;

// Takes a point to x across and y along the scene's direction, and back.
Point upright(const Scene& scene, Point point) {
  return scene.direction == Direction::top_down ? point : Point{point.y, point.x};
}

NodeId node_of(const GraphView& view) {
  if (view.selection().node) return view.selection().node;
  if (view.selected_box()) return view.scene()[view.selected_box()].node;
  return view.selected_edge() ? view.scene()[view.scene()[view.selected_edge()].source].node : NodeId{};
}

}  // namespace

LinkedViews::Seen LinkedViews::seen_now(Side side) const {
  return {view(side).selection(), view(side).options().direction, view(side).canvas().moves()};
}

bool LinkedViews::update() {
  if (!comparison_.has_second()) return false;
  const bool followed = follow(comparison_.active_side) || follow(other(comparison_.active_side));
  seen_ = {seen_now(Side::a), seen_now(Side::b)};
  return followed;
}

bool LinkedViews::follow(Side leader) {
  const Seen& before = seen_[std::to_underlying(leader)];
  const Seen now = seen_now(leader);
  if (now.direction != before.direction) {
    SceneOptions options = view(other(leader)).options();
    options.direction = now.direction;
    view(other(leader)).change(std::move(options));
  } else if (now.selection != before.selection) {
    follow_selection(leader);
  } else if (now.moves != before.moves) {
    follow_camera(leader);
  } else {
    return false;
  }
  return true;
}

// The partner comes to the same place in its half as the selection has in its own.
void LinkedViews::follow_selection(Side leader) {
  GraphView& own = view(leader);
  GraphView& follower = view(other(leader));
  const NodeId node = node_of(own);
  const NodeId partner = comparison_.partner_of(leader, node);
  if (!partner) {
    follower.select({});
    if (node) follow_camera(leader);
    return;
  }
  follower.go_to(partner);
  const BoxId box = own.scene().box_of(node);
  if (!box || own.is_laying_out() || follower.is_laying_out() || !follower.selected_box()) return;
  const Point from = own.scene()[box].bounds.center();
  const Point to = follower.scene()[follower.selected_box()].bounds.center();
  const canvas::View goal = own.canvas().goal();
  follower.canvas().look_at({goal.x + to.x - from.x, goal.y + to.y - from.y, goal.zoom}, true);
}

// The two layouts differ, so the distance between the views is a blend of those between the partners near the middle.
void LinkedViews::follow_camera(Side leader) {
  const GraphCanvas& own = view(leader).canvas();
  GraphCanvas& follower = view(other(leader)).canvas();
  if (own.is_fitted()) return follower.fit();

  const Scene& scene = view(leader).scene();
  const canvas::View goal = own.goal();
  const Point middle = upright(scene, {static_cast<std::int32_t>(goal.x), static_cast<std::int32_t>(goal.y)});
  const std::vector<Anchor>& anchors = anchors_of(leader);
  const auto next = std::ranges::lower_bound(anchors, middle.y, {}, [](const Anchor& anchor) { return anchor.own.y; });
  const auto first = next - std::min(next - anchors.begin(), nearby_anchors);
  const auto last = next + std::min(anchors.end() - next, nearby_anchors);
  double total = 0;
  double across = 0;
  double along = 0;
  for (const Anchor& anchor : std::span(first, last)) {
    const double weight = std::pow(100 + std::hypot(anchor.own.x - middle.x, anchor.own.y - middle.y), -4);
    total += weight;
    across += weight * (anchor.partner.x - anchor.own.x);
    along += weight * (anchor.partner.y - anchor.own.y);
  }
  const Point shift = total == 0 ? Point{}
                                 : upright(scene, {static_cast<std::int32_t>(std::lround(across / total)),
                                                   static_cast<std::int32_t>(std::lround(along / total))});
  follower.look_at({goal.x + shift.x, goal.y + shift.y, goal.zoom}, own.is_gliding());
}

const std::vector<LinkedViews::Anchor>& LinkedViews::anchors_of(Side side) {
  const std::array<std::uint32_t, 4> key{std::to_underlying(side), view(Side::a).scene_number(),
                                         view(Side::b).scene_number(), comparison_.edition()};
  if (std::exchange(anchored_, key) == key) return anchors_;
  anchors_.clear();
  const Scene& own = view(side).scene();
  const Scene& beside = view(other(side)).scene();
  for (const Box& box : own.boxes) {
    const BoxId partner = beside.box_of(comparison_.partner_of(side, box.node));
    if (partner) anchors_.push_back({upright(own, box.bounds.center()), upright(own, beside[partner].bounds.center())});
  }
  std::ranges::sort(anchors_, {}, [](const Anchor& anchor) { return anchor.own.y; });
  return anchors_;
}

}  // namespace tl
