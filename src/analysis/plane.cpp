#include "analysis/plane.h"

#include <utility>

#include "core/error.h"

namespace tl {
namespace {

bool is_shown(const Plane& plane, int axis) { return axis == plane.row_axis || axis == plane.column_axis; }

}  // namespace

Plane default_plane(Dims dims) {
  Plane plane{.position = Shape(dims.size())};
  for (int axis = static_cast<int>(dims.size()) - 1; axis >= 0 && plane.column_axis == Plane::no_axis; --axis) {
    if (dims[axis] > 1) plane.column_axis = std::exchange(plane.row_axis, axis);
  }
  return plane;
}

Plane parse_plane(std::string_view text, Dims dims) {
  const auto pieces = split(text, ',');
  if (pieces.size() != dims.size()) fail_usage("Give an index or a colon for each of the ", dims.size(), " axes.");
  Plane plane;
  for (int axis = 0; axis < std::ssize(dims); ++axis) {
    std::string_view piece = pieces[axis];
    const bool is_range = piece.ends_with(':');
    if (is_range) {
      piece.remove_suffix(1);
      if (plane.column_axis != Plane::no_axis) fail_usage("Two axes can be shown at once; give the others an index.");
      (plane.row_axis == Plane::no_axis ? plane.row_axis : plane.column_axis) = axis;
    }
    const auto index = is_range && piece.empty() ? 0 : parse_integer(piece);
    if (!index || *index >= dims[axis] || *index < -dims[axis])
      fail_usage("Axis ", axis, " runs from 0 to ", dims[axis] - 1, ".");
    plane.position.push_back(*index < 0 ? *index + dims[axis] : *index);
  }
  return plane;
}

std::string plane_text(const Plane& plane) {
  std::vector<std::string> pieces;
  for (int axis = 0; axis < std::ssize(plane.position); ++axis) {
    const std::int64_t index = plane.position[axis];
    pieces.push_back(is_shown(plane, axis) && index == 0 ? ":" : concat(index, is_shown(plane, axis) ? ":" : ""));
  }
  return join(pieces, ", ");
}

Plane neighbour_of(Plane plane, Dims dims, bool is_next) {
  Plane moved = plane;
  for (int axis = static_cast<int>(dims.size()) - 1; axis >= 0; --axis) {
    if (is_shown(plane, axis)) continue;
    std::int64_t& index = moved.position[axis];
    index += is_next ? 1 : -1;
    if (index >= 0 && index < dims[axis]) return moved;
    index = is_next ? 0 : dims[axis] - 1;
  }
  return plane;
}

PlaneCells::PlaneCells(const Plane& plane, Dims dims) {
  for (int axis = 0; axis < std::ssize(dims); ++axis) {
    const std::int64_t stride = element_count(dims.subspan(axis + 1));
    if (axis == plane.row_axis) {
      rows = dims[axis];
      row_stride = stride;
    } else if (axis == plane.column_axis) {
      columns = dims[axis];
      column_stride = stride;
    } else {
      origin += plane.position[axis] * stride;
    }
  }
}

}  // namespace tl
