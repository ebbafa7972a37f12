#include "analysis/plane.h"

#include "support/testing.h"

namespace tl {
namespace {

TEST_CASE("the default plane passes over axes of length one") {
  CHECK(plane_text(default_plane(Shape{4, 8, 3, 1})) == "0, :, :, 0");
  CHECK(plane_text(default_plane(Shape{1, 10})) == "0, :");
  CHECK(PlaneCells(default_plane(Shape{}), Shape{}).index_of(0, 0) == 0);
}

TEST_CASE("a slice finds the elements that NumPy would") {
  const Shape dims{2, 3, 4, 5};
  const Plane plane = parse_plane(" :, -1, 2:,3", dims);
  CHECK(plane_text(plane) == ":, 2, 2:, 3");
  CHECK(PlaneCells(plane, dims).index_of(1, 3) == 60 + 40 + 15 + 3);
  CHECK(plane_text(neighbour_of(parse_plane(":, 0, :, 4", dims), dims, true)) == ":, 1, :, 0");
  CHECK(plane_text(neighbour_of(parse_plane(":, 0, :, 0", dims), dims, false)) == ":, 0, :, 0");
  CHECK_FAILS(parse_plane("0, 3, :, :", dims), "usage", "Axis 1 runs from 0 to 2");
  CHECK_FAILS(parse_plane("0, :, :, :", dims), "usage", "Two axes");
}

}  // namespace
}  // namespace tl
