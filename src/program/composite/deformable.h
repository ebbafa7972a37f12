// Convolutions whose taps are taken one by one.
#pragma once

#include "program/builder.h"
#include "program/window_geometry.h"

namespace tl {

// Where each tap of each window lies along one axis: int64 [kernel, output].
Var tap_places(Builder& b, const WindowAxis& axis);

struct Deformation {
  Var offsets;  // [N, groups * taps * 2, rows, columns], the row's offset before the column's.
  Var mask;     // [N, groups * taps, rows, columns], or none.
  std::int64_t groups = 1;
  bool blends_with_zero = false;  // Otherwise a tap outside the image is zero, and one inside sees no zeros.
};

// x is [N, C, H, W] and the filters are [O, C / groups, h, w], with known sizes. The result is channels first too.
Var deformable_convolve(Builder& b, Var x, Var filters, const prim::Conv& conv, const Deformation& deformation);

}  // namespace tl
