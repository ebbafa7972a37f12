// Fourier transforms and their windows. The last axis of a signal holds a real number, or a complex pair.
#include <numbers>

#include "formats/onnx/lower/rules.h"
#include "program/composite/fourier.h"

namespace tl::onnx {
namespace {

Complex signal_of(Builder& b, Var x) {
  x = widened(b, x);
  return b.dim(x, -1) == 1 ? as_complex(b, squeeze(b, x, {-1})) : parts_of(b, x);
}

void transform(NodeLowering& n) {
  Builder& b = n.b;
  const Complex x = signal_of(b, n.input(0));
  const std::int64_t axis = b.axis(n.input(0), n.optional_input(2) ? b.integer(n.input(2)) : n.integer("axis", -2));
  const std::int64_t size = b.dim(x.real, axis);
  const std::int64_t length = n.optional_input(1) ? b.integer(n.input(1)) : -1;
  const bool is_inverse = n.boolean("inverse");
  const bool is_one_sided = n.boolean("onesided");
  if (is_inverse && is_one_sided) {
    return set_rounded(
        n, unsqueeze(b, signal_of_half(b, x, axis, length == -1 ? checked_multiply(size - 1, 2) : length), {-1}));
  }
  const Complex spectrum = transformed(b, fitted(b, x, axis, length), axis, is_inverse);
  set_rounded(n, pairs_of(b, is_one_sided ? half_spectrum(b, spectrum, axis) : spectrum));
}

void short_time_transform(NodeLowering& n) {
  Builder& b = n.b;
  const Var signal = b.rank(n.input(0)) == 2 ? unsqueeze(b, n.input(0), {2}) : n.input(0);
  const Var window = n.optional_input(2);
  const std::int64_t size = n.optional_input(3) ? b.integer(n.input(3)) : window ? b.dim(window, 0) : b.dim(signal, 1);
  const std::int64_t step = b.integer(n.input(1));
  if (step < 1 || size < 1) fail_invalid("its frames have the size ", size, " and the step ", step);
  const Var count = b.add(b.divide(b.subtract(size_of(b, signal, 1), size), step), 1);
  const Var places = b.add(unsqueeze(b, b.multiply(b.iota(count), step), {1}), b.iota(b.index(size)));
  const Var frames = b.gather(signal, places, 1);
  const Complex spectra =
      transformed(b, signal_of(b, window ? b.multiply(frames, unsqueeze(b, window, {1})) : frames), 2, false);
  set_rounded(n, pairs_of(b, n.boolean("onesided") ? half_spectrum(b, spectra, 2) : spectra));
}

// The sum of coefficient k times cos(2 pi k n / period).
void set_cosine_window(NodeLowering& n, std::initializer_list<double> coefficients) {
  Builder& b = n.b;
  const Var size = scalar_of(b, n.input(0));
  const Var period = b.subtract(b.convert(size, DType::float64), n.boolean("periodic") ? 0 : 1);
  const Var angles = b.divide(b.multiply(b.convert(b.iota(size), DType::float64), 2 * std::numbers::pi), period);
  Var sum = b.scalar_like(angles, 0);
  int harmonic = 0;
  for (const double coefficient : coefficients) {
    sum = b.add(sum, b.multiply(b.unary(prim::UnaryOp::cos, b.multiply(angles, harmonic++)), coefficient));
  }
  n.set_output(b.convert(sum, type_attribute(n, "output_datatype", DType::float32)));
}

constexpr auto signal_operators = std::to_array<Rule>({
    {"BlackmanWindow", [](NodeLowering& n) { set_cosine_window(n, {0.42, -0.5, 0.08}); }},
    {"DFT", transform},
    {"HammingWindow",
     [](NodeLowering& n) { set_cosine_window(n, {n.real("alpha", 25.0 / 46), -n.real("beta", 21.0 / 46)}); }},
    {"HannWindow", [](NodeLowering& n) { set_cosine_window(n, {0.5, -0.5}); }},
    {"STFT", short_time_transform},
});

}  // namespace

Rules signal_rules() { return signal_operators; }

}  // namespace tl::onnx
