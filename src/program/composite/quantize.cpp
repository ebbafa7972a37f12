#include "program/composite/quantize.h"

namespace tl {

Var quantize(Builder& b, Var x, Var scale, Var zero_point, DType to, prim::Rounding rounding) {
  Var steps = b.round(b.divide(b.convert(x, b.dtype(scale)), scale), rounding);
  if (zero_point) steps = b.add(steps, b.convert(zero_point, b.dtype(scale)));
  return b.convert(steps, to);
}

Var dequantize(Builder& b, Var x, Var scale, Var zero_point) {
  const DType dtype = b.dtype(scale);
  Var steps = b.convert(x, dtype);
  if (zero_point) steps = b.subtract(steps, b.convert(zero_point, dtype));
  return b.multiply(steps, scale);
}

}  // namespace tl
