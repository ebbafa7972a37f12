#include "viewer/canvas/camera.h"

#include <algorithm>
#include <cmath>

#include "scene/navigation.h"

namespace tl::canvas {
namespace {

constexpr double greatest_zoom = 4;
constexpr double greatest_fitted_zoom = 1.25;
constexpr double legible_zoom = 0.7;
constexpr float glide_seconds = 0.22F;
// In CSS pixels: the space around a revealed box, and how much of the scene always stays in sight.
constexpr double reveal_margin = 56;
constexpr double kept_in_sight = 90;

// The middle nearest to `middle` from which `reach` to each side covers the span; or the span's own, if it is too long.
double covering(double middle, double reach, double low, double high) {
  return high - low >= 2 * reach ? (low + high) / 2 : std::clamp(middle, high - reach, low + reach);
}

}  // namespace

void Camera::frame(ImVec2 position, ImVec2 size, const Bounds& scene) {
  half_size_ = size / 2;
  middle_ = position + half_size_;
  scene_ = scene;
}

Projection Camera::projection(float pixel_ratio) const {
  const double scale = view_.zoom * pixel_ratio;
  // With the origin on a whole pixel, nothing shimmers during a pan.
  return {scale, scale, std::round(middle_.x * pixel_ratio - view_.x * scale),
          std::round(middle_.y * pixel_ratio - view_.y * scale)};
}

Bounds Camera::visible() const {
  const Projection to_screen = projection(1);
  return Bounds::between(to_screen.inverse(middle_ - half_size_), to_screen.inverse(middle_ + half_size_));
}

void Camera::jump(const View& view) {
  view_ = goal_ = allowed(view);
  progress_ = 1;
}

void Camera::glide(const View& view) {
  start_ = view_;
  goal_ = allowed(view);
  progress_ = 0;
}

void Camera::shift(Point distance) {
  for (View* view : {&view_, &start_, &goal_}) {
    view->x += distance.x;
    view->y += distance.y;
  }
}

bool Camera::advance(float seconds) {
  if (progress_ >= 1) return false;
  // The first frame after a rest reports all of the rest as its duration.
  progress_ = std::min(progress_ + (progress_ == 0 ? std::min(seconds, 0.02F) : seconds) / glide_seconds, 1.0F);
  const double share = 1 - std::pow(1 - progress_, 3);
  view_.zoom = start_.zoom * std::pow(goal_.zoom / start_.zoom, share);
  // Moving in step with the width of the view keeps one point of the scene still on the screen.
  const double widening = 1 / goal_.zoom - 1 / start_.zoom;
  const double moved = std::abs(widening) * start_.zoom < 1e-3 ? share : (1 / view_.zoom - 1 / start_.zoom) / widening;
  view_.x = std::lerp(start_.x, goal_.x, moved);
  view_.y = std::lerp(start_.y, goal_.y, moved);
  if (progress_ >= 1) view_ = goal_;
  return progress_ < 1;
}

View Camera::panned(ImVec2 distance) const {
  return {view_.x - distance.x / view_.zoom, view_.y - distance.y / view_.zoom, view_.zoom};
}

View Camera::zoomed(ImVec2 position, double factor) const {
  const double zoom = allowed_zoom(view_.zoom * factor);
  const double change = 1 / view_.zoom - 1 / zoom;
  return {view_.x + (position.x - middle_.x) * change, view_.y + (position.y - middle_.y) * change, zoom};
}

View Camera::whole() const {
  return {scene_.width() / 2.0, scene_.height() / 2.0, std::min(fitting_zoom(), greatest_fitted_zoom)};
}

View Camera::opening(const Scene& scene) const {
  if (scene.boxes.empty() || fitting_zoom() >= legible_zoom) return whole();
  const Point first = scene[box_towards(scene, {}, Arrow::down)].bounds.center();
  const auto across = [](double start, double reach, double length) {
    return length <= 2 * reach ? length / 2 : std::clamp(start, reach, length - reach);
  };
  if (scene.direction == Direction::top_down) {
    return {across(first.x, half_size_.x, scene_.width()), half_size_.y - reveal_margin / 2, 1};
  }
  return {half_size_.x - reveal_margin / 2, across(first.y, half_size_.y, scene_.height()), 1};
}

View Camera::showing(const Bounds& bounds, bool centered) const {
  const bool is_legible = goal_.zoom >= legible_zoom;
  const double zoom = is_legible ? goal_.zoom : 1;
  const auto reach = [&](double half_size) { return centered || !is_legible ? 0 : (half_size - reveal_margin) / zoom; };
  return {covering(goal_.x, reach(half_size_.x), bounds.left, bounds.right),
          covering(goal_.y, reach(half_size_.y), bounds.top, bounds.bottom), zoom};
}

double Camera::fitting_zoom() const {
  return 1.9 * std::min(half_size_.x / std::max<double>(scene_.width(), 1),
                        half_size_.y / std::max<double>(scene_.height(), 1));
}

double Camera::allowed_zoom(double zoom) const {
  return std::clamp(zoom, std::min(0.8 * fitting_zoom(), 0.2), greatest_zoom);
}

View Camera::allowed(View view) const {
  view.zoom = allowed_zoom(view.zoom);
  const auto near = [&](double middle, double half_size, double length) {
    const double slack = std::max(half_size - kept_in_sight, 0.0) / view.zoom;
    return std::clamp(middle, -slack, length + slack);
  };
  return {near(view.x, half_size_.x, scene_.width()), near(view.y, half_size_.y, scene_.height()), view.zoom};
}

}  // namespace tl::canvas
