// The Program has no complex arithmetic, so a complex value runs as reals with a last axis of two: the same bytes.
#include <array>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/fourier.h"

namespace tl::tflite {
namespace {

Var pairs_input(NodeLowering& n) {
  if (!is_real(n.b.dtype(n.input(0)))) fail_unsupported(n.type(), " of a complex constant or input is not supported");
  return n.input(0);
}

// The input is cut or filled up with zeros to the two lengths.
void real_fourier_transform(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Integers lengths = b.integers(n.input(1));
  if (lengths.size() != 2 || lengths[0] < 1 || lengths[1] < 1) fail_invalid("it needs two positive lengths");
  const Var x = n.input(0);
  const std::int64_t down = b.axis(x, -2);
  const Var rows = fitted(b, fitted(b, x, down, lengths[0]), down + 1, lengths[1]);
  const Complex half = half_spectrum(b, transformed(b, as_complex(b, rows), down + 1, false), down + 1);
  n.set_output(pairs_of(b, transformed(b, half, down, false)));
}

void magnitude(NodeLowering& n) {
  const Var x = pairs_input(n);
  n.set_output(n.b.unary(prim::UnaryOp::sqrt, n.b.reduce(prim::ReduceOp::sum, n.b.multiply(x, x), {-1}, false)));
}

// The axis of the pairs stays the last.
prim::Integers before_pairs(prim::Integers axes) {
  for (std::int64_t& axis : axes) axis -= axis < 0 ? 1 : 0;
  return axes;
}

void reshape_pairs(NodeLowering& n) {
  n.ignore({"new_shape"});
  n.set_output(n.b.reshape(pairs_input(n), n.b.join_lists({list_input(n, 1), {2}})));
}

constexpr auto signal_operators = std::to_array<Rule>({
    {"COMPLEX_ABS", magnitude},
    {"EXPAND_DIMS",
     [](NodeLowering& n) { n.set_output(unsqueeze(n.b, pairs_input(n), before_pairs(n.b.integers(n.input(1))))); }},
    {"IMAG", [](NodeLowering& n) { n.set_output(parts_of(n.b, pairs_input(n)).imaginary); }},
    {"REAL", [](NodeLowering& n) { n.set_output(parts_of(n.b, pairs_input(n)).real); }},
    {"RESHAPE", reshape_pairs},
    {"RFFT2D", real_fourier_transform},
    {"SQUEEZE",
     [](NodeLowering& n) { n.set_output(squeeze(n.b, pairs_input(n), before_pairs(n.integers("squeeze_dims")))); }},
});

}  // namespace

Rules signal_rules() { return signal_operators; }

}  // namespace tl::tflite
