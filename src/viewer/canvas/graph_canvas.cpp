#include "viewer/canvas/graph_canvas.h"

#include <cmath>
#include <limits>
#include <utility>

#include "scene/typography.h"
#include "viewer/canvas/minimap.h"
#include "viewer/canvas/scene_painter.h"
#include "viewer/canvas/shape_renderer.h"
#include "viewer/ui/paint.h"

namespace tl {
namespace {

// How far from an edge the pointer may be, in CSS pixels. Below the zoom, edges are too close together to point at.
constexpr double edge_reach = 5;
constexpr double least_pointing_zoom = 0.05;

BoxId box_nearest_to(const Scene& scene, const canvas::View& view) {
  BoxId nearest;
  double least = std::numeric_limits<double>::max();
  for (std::uint32_t box = 0; box < scene.boxes.size(); ++box) {
    const Point center = scene.boxes[box].bounds.center();
    const double distance = std::abs(center.x - view.x) + std::abs(center.y - view.y);
    if (!scene.boxes[box].node || distance >= least) continue;
    least = distance;
    nearest = {box};
  }
  return nearest;
}

}  // namespace

struct GraphCanvas::State {
  enum class Drag : std::uint8_t { none, pressed, scene, minimap };

  struct Reveal {
    BoxId box;
    bool centered;
  };

  std::shared_ptr<const Scene> scene = std::make_shared<const Scene>();
  canvas::Camera camera;
  canvas::Minimap minimap;
  canvas::ShapeRenderer renderer;
  canvas::Shapes shapes;
  Drag drag = Drag::none;
  // Wishes wait for the next frame, which knows the size of the canvas.
  bool is_new = true;
  bool is_untouched = true;  // The opening view follows the canvas's size until someone moves it.
  bool wants_fit = false;
  std::optional<Reveal> wants_reveal;
  std::optional<std::pair<canvas::View, bool>> wants_view;  // And whether to glide there.
  std::uint32_t moves = 0;
  bool is_fitted = false;

  void count_move() {
    ++moves;
    is_fitted = false;
  }

  void take(std::shared_ptr<const Scene> next) {
    scene = std::move(next);
    minimap.forget_scene();
    wants_reveal.reset();
    wants_view.reset();
  }

  void jump(const canvas::View& view) {
    count_move();
    is_untouched = false;
    camera.jump(view);
  }

  void glide(const canvas::View& view) {
    is_untouched = false;
    camera.glide(view);
  }

  bool move_camera(const CanvasFrame& frame) {
    camera.frame(frame.position, frame.size, scene->bounds);
    if (is_new || is_untouched) camera.jump(camera.opening(*scene));
    if (std::exchange(wants_fit, false)) glide(camera.whole());
    if (const auto wish = std::exchange(wants_view, std::nullopt)) {
      glide(wish->first);
      if (!wish->second) camera.jump(camera.goal());
    }
    if (const auto reveal = std::exchange(wants_reveal, std::nullopt)) {
      const Bounds visible = camera.visible();
      const bool is_all_in_sight = is_new && visible.joined(scene->bounds) == visible;
      if (!is_all_in_sight) glide(camera.showing((*scene)[reveal->box].bounds, reveal->centered));
    }
    if (std::exchange(is_new, false) || !frame.animates) camera.jump(camera.goal());
    return camera.advance(ImGui::GetIO().DeltaTime);
  }

  Pick pick_under(ImVec2 position) const {
    const double zoom = camera.view().zoom;
    const auto reach = static_cast<std::int32_t>(zoom < least_pointing_zoom ? 0 : std::ceil(edge_reach / zoom));
    return pick_at(*scene, camera.projection(1).inverse(position), reach);
  }

  void read_pointer(CanvasEvents& events) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_over_scene = ImGui::IsItemHovered() && !minimap.contains(io.MousePos);
    if (ImGui::IsItemActivated()) {
      is_untouched = false;
      drag = minimap.contains(io.MousePos) ? Drag::minimap : Drag::pressed;
    }
    if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) follow_drag();
    if (is_over_scene && (drag == Drag::none || drag == Drag::pressed)) events.hovered = pick_under(io.MousePos);
    if (drag == Drag::scene) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
    if (events.hovered) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemActive() || std::exchange(drag, Drag::none) != Drag::pressed || !is_over_scene) return;
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Right)) events.context_clicked = events.hovered;
    if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left)) return;
    events.clicked = events.hovered;
    if (io.MouseClickedLastCount[ImGuiMouseButton_Left] == 2) events.double_clicked = events.hovered;
  }

  void follow_drag() {
    const ImGuiIO& io = ImGui::GetIO();
    if (drag == Drag::minimap) {
      const Point point = minimap.point_at(io.MousePos);
      jump({static_cast<double>(point.x), static_cast<double>(point.y), camera.view().zoom});
    } else if (drag == Drag::scene) {
      jump(camera.panned(io.MouseDelta));
    }
    for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle}) {
      if (drag != Drag::pressed || !ImGui::IsMouseDragging(button)) continue;
      drag = Drag::scene;
      jump(camera.panned(ImGui::GetMouseDragDelta(button)));
    }
  }
};

GraphCanvas::GraphCanvas() : state_(std::make_unique<State>()) {}

GraphCanvas::~GraphCanvas() = default;

void GraphCanvas::show(std::shared_ptr<const Scene> scene) {
  state_->take(std::move(scene));
  state_->is_new = state_->is_untouched = true;
  state_->wants_fit = false;
}

void GraphCanvas::replace(std::shared_ptr<const Scene> scene, NodeId anchor) {
  const std::shared_ptr<const Scene> old = state_->scene;
  const auto reveal = state_->wants_reveal;
  state_->take(std::move(scene));
  const Scene& now = *state_->scene;
  if (const BoxId box = reveal ? now.box_of((*old)[reveal->box].node) : BoxId{})
    state_->wants_reveal = {box, reveal->centered};
  if (state_->is_new || state_->is_untouched) return;

  const BoxId before = old->box_of(anchor) ? old->box_of(anchor) : box_nearest_to(*old, state_->camera.goal());
  const BoxId after = before ? now.box_of(old->box_of(anchor) ? anchor : (*old)[before].node) : BoxId{};
  if (!after) return show(state_->scene);
  const Bounds& from = (*old)[before].bounds;
  const Bounds& to = now[after].bounds;
  state_->camera.shift({to.center().x - from.center().x, to.top - from.top});
}

CanvasEvents GraphCanvas::draw(const CanvasFrame& frame) {
  CanvasEvents events;
  if (frame.size.x < 1 || frame.size.y < 1) return events;
  State& state = *state_;
  events.needs_frame = state.move_camera(frame);
  state.minimap.place(*state.scene, frame, state.camera);

  ImGui::SetCursorScreenPos(frame.position);
  ImGui::SetNextItemAllowOverlap();
  ImGui::InvisibleButton("graph", frame.size, ImGuiButtonFlags_MouseButtonMask_);
  state.read_pointer(events);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(frame.position, frame.position + frame.size, true);
  ui::clear(ui::area_at(frame.position, frame.size), frame.palette->background);
  state.renderer.add_to(list, state.shapes);
  canvas::paint_scene(*state.scene, frame, state.camera, events.hovered, state.shapes);
  state.minimap.paint(*state.scene, frame, state.camera, state.renderer);
  list.PopClipRect();
  return events;
}

void GraphCanvas::pan(ImVec2 distance) { state_->jump(state_->camera.panned(distance)); }

void GraphCanvas::zoom_at(ImVec2 position, float factor) { state_->jump(state_->camera.zoomed(position, factor)); }

void GraphCanvas::zoom_to(float zoom) {
  state_->count_move();
  state_->glide({goal().x, goal().y, zoom});
}

void GraphCanvas::fit() {
  state_->count_move();
  state_->wants_fit = state_->is_fitted = true;
  state_->wants_view.reset();
}

void GraphCanvas::look_at(const canvas::View& view, bool glides) {
  state_->wants_view = {view, glides};
  state_->wants_reveal.reset();
  state_->wants_fit = false;
}

void GraphCanvas::reveal(BoxId box, bool centered) {
  if (box) state_->wants_reveal = {box, centered};
}

canvas::View GraphCanvas::goal() const { return state_->camera.goal(); }

bool GraphCanvas::is_gliding() const { return state_->camera.is_gliding(); }

std::uint32_t GraphCanvas::moves() const { return state_->moves; }

bool GraphCanvas::is_fitted() const { return state_->is_fitted; }

ImVec2 GraphCanvas::position_of(BoxId box) const {
  const Bounds& bounds = (*state_->scene)[box].bounds;
  return state_->camera.projection(1)(bounds.center().x, bounds.top + measures::header_height / 2.0);
}

}  // namespace tl
