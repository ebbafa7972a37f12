#include "program/composite/fourier.h"

#include "program/composite/arrange.h"

namespace tl {

Complex parts_of(Builder& b, Var pairs) {
  if (b.dim(pairs, -1) != 2) fail_invalid("the last axis must hold a real and an imaginary part");
  return {b.gather(pairs, b.index(0), -1), b.gather(pairs, b.index(1), -1)};
}

Complex as_complex(Builder& b, Var real) { return {real, b.full(b.dtype(real), b.shape_of(real), 0)}; }

Var pairs_of(Builder& b, Complex x) { return stack(b, {x.real, x.imaginary}, -1); }

Var fitted(Builder& b, Var x, std::int64_t axis, std::int64_t size) {
  if (size == -1) return x;
  if (size < 0) fail_invalid("a signal's size is ", size);
  const prim::Integers before(static_cast<std::size_t>(b.rank(x)), 0);
  prim::Integers after = before;
  after[static_cast<std::size_t>(axis)] = size - b.dim(x, axis);
  return b.pad(x, before, after);
}

Complex fitted(Builder& b, Complex x, std::int64_t axis, std::int64_t size) {
  return {fitted(b, x.real, axis, size), fitted(b, x.imaginary, axis, size)};
}

Complex transformed(Builder& b, Complex x, std::int64_t axis, bool inverse) {
  const Vars parts = b.emit_all(prim::Fourier{axis, inverse}, {x.real, x.imaginary});
  if (!inverse) return {parts[0], parts[1]};
  const Var length = b.convert(b.sizes_of(x.real, {axis}), b.dtype(x.real));
  return {b.divide(parts[0], length), b.divide(parts[1], length)};
}

Complex half_spectrum(Builder& b, Complex spectrum, std::int64_t axis) {
  return fitted(b, spectrum, axis, b.dim(spectrum.real, axis) / 2 + 1);
}

// The other half of a real signal's spectrum is the mirrored conjugate.
Var signal_of_half(Builder& b, Complex half, std::int64_t axis, std::int64_t length) {
  half = fitted(b, half, axis, length / 2 + 1);
  const auto mirrored = [&](Var part) { return b.slice(part, axis, (length - 1) / 2, 0, -1); };
  const Complex whole{b.concat({half.real, mirrored(half.real)}, axis),
                      b.concat({half.imaginary, b.unary(prim::UnaryOp::negate, mirrored(half.imaginary))}, axis)};
  return transformed(b, whole, axis, true).real;
}

}  // namespace tl
