// Two axes of a tensor of any rank, as a table.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/shape.h"

namespace tl {

struct Plane {
  static constexpr int no_axis = -1;

  // An index for each axis. Along the plane's own two, it is the first row and the first column in sight.
  Shape position;
  int row_axis = no_axis;
  int column_axis = no_axis;

  bool operator==(const Plane&) const = default;
};

// The last two axes that are longer than one. With one such axis it is the rows.
Plane default_plane(Dims dims);

// As NumPy writes a slice: "0, :, 100:, 3". Throws `usage`, saying what is wrong.
Plane parse_plane(std::string_view text, Dims dims);
std::string plane_text(const Plane& plane);

// The plane before or after this one in memory; this one at either end.
Plane neighbour_of(Plane plane, Dims dims, bool is_next);

// Where a plane's cells are among a tensor's elements.
struct PlaneCells {
  PlaneCells(const Plane& plane, Dims dims);

  std::size_t index_of(std::int64_t row, std::int64_t column) const {
    return static_cast<std::size_t>(origin + row * row_stride + column * column_stride);
  }

  std::int64_t rows = 1;
  std::int64_t columns = 1;
  std::int64_t origin = 0;
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 0;
};

}  // namespace tl
