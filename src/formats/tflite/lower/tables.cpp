#include "formats/tflite/lower/tables.h"

#include "formats/tflite/lower/fractions.h"

namespace tl::tflite {

Var tabulated(NodeLowering& n, const std::function<float(float)>& function) {
  Builder& b = n.b;
  const Affine from = input_affine(n, 0);
  const Affine to = output_affine(n);
  if (from.dtype == DType::int16) {
    const prim::Integers table = interpolation_table(from.narrow_scale(), from.zero_point, to.narrow_scale(), function);
    return b.convert(interpolate(b, table, as_int32(b, n.input(0))), DType::int16);
  }
  // In the order of their bits, so that a negative number finds its entry from the end.
  Tensor table(to.dtype, {256});
  for (std::int64_t stored = lowest_of(from.dtype); stored <= highest_of(from.dtype); ++stored) {
    const float real = function(from.narrow_scale() * static_cast<float>(stored - from.zero_point));
    table.set_real(static_cast<std::uint8_t>(stored),
                   std::round(real * (1 / to.narrow_scale())) + static_cast<float>(to.zero_point));
  }
  return b.gather(b.constant(std::move(table)), n.input(0), 0);
}

Var interpolate(Builder& b, const prim::Integers& table, Var x) {
  const Var entries = as_int32(b, b.list(table));
  const Var step = b.add(shift_right(b, x, 7), 256);
  const Var base = b.gather(entries, step, 0);
  const Var rise = b.convert(b.subtract(b.gather(entries, b.add(step, 1), 0), base), DType::int16);
  const Var part = b.multiply(as_int32(b, rise), b.binary(prim::BinaryOp::bitwise_and, x, 127));
  return b.add(base, shift_right(b, b.add(part, 64), 7));
}

}  // namespace tl::tflite
