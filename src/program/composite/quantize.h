// Scales and zero points are broadcast against x: see along_axis. A zero point may be none, and has any integer type.
#pragma once

#include "program/builder.h"

namespace tl {

// round(x / scale) + zero_point, saturated to `to`.
Var quantize(Builder& b, Var x, Var scale, Var zero_point, DType to, prim::Rounding rounding);
// (x - zero_point) * scale, in the scale's type.
Var dequantize(Builder& b, Var x, Var scale, Var zero_point);

}  // namespace tl
