// Fourier transforms. A complex number is a pair on the last axis.
#include <array>
#include <cmath>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/fourier.h"

namespace tl::openvino {
namespace {

struct SignalAxis {
  std::int64_t axis = 0;
  std::int64_t size = -1;
};

std::vector<SignalAxis> signal_axes(NodeLowering& n, Var x) {
  const prim::Integers axes = n.b.integers(n.input(1));
  const prim::Integers sizes = n.optional_input(2) ? n.b.integers(n.input(2)) : prim::Integers(axes.size(), -1);
  if (axes.empty() || sizes.size() != axes.size())
    fail_invalid("it has ", sizes.size(), " sizes for ", axes.size(), " axes");
  std::vector<SignalAxis> result;
  result.reserve(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) result.push_back({n.b.axis(x, axes[i]), sizes[i]});
  return result;
}

Complex transformed_along(Builder& b, Complex x, std::span<const SignalAxis> axes, bool inverse) {
  for (const auto& [axis, size] : axes) x = transformed(b, fitted(b, x, axis, size), axis, inverse);
  return x;
}

template <bool inverse>
void complex_transform(NodeLowering& n) {
  const Complex x = parts_of(n.b, n.input(0));
  n.set_output(pairs_of(n.b, transformed_along(n.b, x, signal_axes(n, x.real), inverse)));
}

void real_transform(NodeLowering& n) {
  Builder& b = n.b;
  const std::vector<SignalAxis> axes = signal_axes(n, n.input(0));
  n.set_output(
      pairs_of(b, half_spectrum(b, transformed_along(b, as_complex(b, n.input(0)), axes, false), axes.back().axis)));
}

void inverse_real_transform(NodeLowering& n) {
  Builder& b = n.b;
  const Complex x = parts_of(b, n.input(0));
  const std::vector<SignalAxis> axes = signal_axes(n, x.real);
  const auto [axis, size] = axes.back();
  const Complex half = transformed_along(b, x, std::span(axes).first(axes.size() - 1), true);
  n.set_output(signal_of_half(b, half, axis, size == -1 ? 2 * (b.dim(x.real, axis) - 1) : size));
}

struct Framing {
  std::int64_t size = 0;
  std::int64_t step = 0;
  Var window;  // Centred in a frame.
};

Framing framing_of(NodeLowering& n) {
  Builder& b = n.b;
  Framing framing{.size = b.integer(n.input(2)), .step = b.integer(n.input(3))};
  if (framing.step < 1 || framing.size < b.dim(n.input(1), 0))
    fail_invalid("the frames' size or step does not fit the window");
  const std::int64_t spare = framing.size - b.dim(n.input(1), 0);
  framing.window = b.pad(n.input(1), {spare / 2}, {spare - spare / 2});
  return framing;
}

// Where each sample of each frame lies in the signal: [frames, size].
Var sample_places(Builder& b, const Framing& framing, Var frame_count) {
  return b.add(unsqueeze(b, b.multiply(b.iota(frame_count), framing.step), {1}), b.iota(b.index(framing.size)));
}

void short_time_transform(NodeLowering& n) {
  Builder& b = n.b;
  const Var signal = n.input(0);
  const Framing framing = framing_of(n);
  const std::int64_t time = b.axis(signal, -1);
  const Var count = b.add(b.divide(b.subtract(b.sizes_of(signal, {time}), framing.size), framing.step), 1);
  const Var frames = b.multiply(b.gather(signal, sample_places(b, framing, count), time), framing.window);
  const Var spectra = pairs_of(b, half_spectrum(b, transformed(b, as_complex(b, frames), time + 1, false), time + 1));
  n.set_output(n.boolean("transpose_frames") ? b.move_axis(spectra, time, time + 1) : spectra);
}

// Adds the frames [..., frames, size] where they overlap.
Var overlap_added(Builder& b, Var frames, const Framing& framing) {
  const std::int64_t count = b.dim(frames, -2);
  const Var samples = flatten(b, frames, -2, -1);
  const std::int64_t time = b.axis(samples, -1);
  const Var places = b.broadcast(b.reshape(sample_places(b, framing, b.index(count)), {-1}), b.shape_of(samples));
  const std::int64_t length = checked_add(checked_multiply(count - 1, framing.step), framing.size);
  const Var silence = b.full(b.dtype(frames), b.join_lists({b.sizes_of(samples, axes_between(0, time)), {length}}), 0);
  return b.emit(prim::ScatterElements{.axis = time, .op = prim::ScatterOp::add}, {silence, places, samples});
}

void inverse_short_time_transform(NodeLowering& n) {
  Builder& b = n.b;
  const Framing framing = framing_of(n);
  const Complex spectra = parts_of(b, b.move_axis(n.input(0), -3, -2));
  Var frames = b.multiply(signal_of_half(b, spectra, b.axis(spectra.real, -1), framing.size), framing.window);
  if (n.boolean("normalized")) frames = b.multiply(frames, std::sqrt(framing.size));
  const Var squares = b.broadcast(b.multiply(framing.window, framing.window), {b.dim(frames, -2), 1});
  const Var envelope = overlap_added(b, squares, framing);
  Var signal = b.select(b.equal(envelope, 0), 0, b.divide(overlap_added(b, frames, framing), envelope));
  const std::int64_t margin = n.boolean("center") ? framing.size / 2 : 0;
  const std::int64_t length = n.optional_input(4) ? b.integer(n.input(4)) : b.dim(signal, -1) - 2 * margin;
  signal = b.slice(signal, -1, margin, slice_end);
  n.set_output(fitted(b, signal, b.axis(signal, -1), length));
}

constexpr auto signal_operators = std::to_array<Rule>({
    {"DFT", complex_transform<false>},
    {"IDFT", complex_transform<true>},
    {"IRDFT", inverse_real_transform},
    {"ISTFT", inverse_short_time_transform},
    {"RDFT", real_transform},
    {"STFT", short_time_transform},
});

}  // namespace

Rules signal_rules() { return signal_operators; }

}  // namespace tl::openvino
