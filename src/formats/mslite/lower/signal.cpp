// Audio features. The runtime has shape rules for them but no kernels, so they compute what TensorFlow's operators of
// the same names do, which they are converted from.
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"
#include "program/composite/layers.h"

namespace tl::mslite {
namespace {

using prim::UnaryOp;

// The real and imaginary parts of the non-negative frequencies of the last axis, cut or padded to `length`.
Vars real_spectrum(Builder& b, Var x, std::int64_t length) {
  if (length < 1) fail_invalid("a transform of ", length, " samples");
  const std::int64_t last = b.axis(x, -1);
  const prim::Integers none(static_cast<std::size_t>(last) + 1, 0);
  prim::Integers after = none;
  after.back() = length - b.dim(x, last);
  const Var samples = b.pad(x, none, after);
  Vars parts = b.emit_all(prim::Fourier{.axis = last}, {samples, b.full(b.dtype(x), b.shape_of(samples), 0)});
  for (Var& part : parts) part = b.slice(part, last, 0, (length / 2) + 1);
  return parts;
}

// The two parts of a complex number lie along a last axis.
Vars lower_rfft(Operation& op) {
  const prim::Integers length = op.integers_from(1, "fft_length");
  if (length.size() != 1) fail_unsupported("a transform along ", length.size(), " axes");
  return {stack(op.b, real_spectrum(op.b, op.input(0), length[0]), -1)};
}

Var counting(Builder& b, std::int64_t count) { return b.convert(b.iota(b.index(count)), DType::float64); }

// [samples, channels] to [channels, windows, frequencies]
Vars lower_audio_spectrogram(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const std::int64_t size = op.n.integer("window_size");
  const std::int64_t stride = op.n.integer("stride");
  if (size < 2 || size > highest_of(DType::int32) || stride < 1) fail_invalid("windows of ", size, " every ", stride);
  const Var starts = b.emit(prim::Range{}, {b.index(0), b.subtract(b.sizes_of(x, {0}), size - 1), b.index(stride)});
  const Var windows = b.gather(b.transpose(x, {1, 0}), b.add(unsqueeze(b, starts, {1}), b.iota(b.index(size))), 1);
  const Var phases = b.multiply(counting(b, size), 2 * std::numbers::pi / static_cast<double>(size));
  const Var hann = b.convert(b.subtract(0.5, b.multiply(b.unary(UnaryOp::cos, phases), 0.5)), b.dtype(x));
  const auto length = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(size)));
  const Vars parts = real_spectrum(b, b.multiply(windows, hann), length);
  const Var power = b.add(b.multiply(parts[0], parts[0]), b.multiply(parts[1], parts[1]));
  return {op.n.boolean("mag_square") ? power : b.unary(UnaryOp::sqrt, power)};
}

// [frequencies, bands]: triangles that are evenly spaced in mels, and each reach to their neighbours' peaks.
Var mel_filters(Operation& op, std::int64_t frequencies, std::int64_t bands) {
  Builder& b = op.b;
  const auto mels = [&](Var hertz) { return b.unary(UnaryOp::log1p, b.divide(hertz, 700)); };
  const Var lowest = b.scalar(DType::float64, op.n.real("freq_lower_limit"));
  const Var highest = b.scalar(DType::float64, op.n.real("freq_upper_limit"));
  const Var spacing = b.divide(b.reshape(op.input_as(1, DType::float64), {1}), 2 * (frequencies - 1));
  const Var hertz = unsqueeze(b, b.multiply(counting(b, frequencies), spacing), {1});
  const Var band_width = b.divide(b.subtract(mels(highest), mels(lowest)), bands + 1);
  const Var place = b.divide(b.subtract(mels(hertz), mels(lowest)), band_width);
  const Var distance = b.unary(UnaryOp::abs, b.subtract(place, b.add(counting(b, bands), 1)));
  // TensorFlow starts half a step late.
  const Var is_used = b.less(b.add(lowest, b.multiply(spacing, 0.5)), hertz);
  return b.select(is_used, b.maximum(b.subtract(1, distance), 0), 0);
}

Vars lower_mfcc(Operation& op) {
  constexpr double least_energy = 1e-12;
  Builder& b = op.b;
  const Var x = op.input(0);
  const std::int64_t bands = op.n.integer("filter_bank_channel_num");
  if (bands < 1 || bands > highest_of(DType::int32)) fail_invalid("it has ", bands, " bands");
  const Var energies =
      matmul(b, b.unary(UnaryOp::sqrt, x), b.convert(mel_filters(op, b.dim(x, -1), bands), b.dtype(x)));

  const auto count = static_cast<double>(bands);
  const Var angles = b.multiply(unsqueeze(b, b.add(counting(b, bands), 0.5), {1}),
                                b.multiply(counting(b, op.n.integer("dct_coeff_num")), std::numbers::pi / count));
  const Var cosines = b.convert(b.multiply(b.unary(UnaryOp::cos, angles), std::sqrt(2 / count)), b.dtype(x));
  return {matmul(b, b.unary(UnaryOp::log, b.maximum(energies, least_energy)), cosines)};
}

constexpr auto signal_operators = std::to_array<Rule>({
    {"AudioSpectrogram", lower_audio_spectrogram},
    {"FftImag", [](Operation& op) { return Vars{op.b.gather(op.input(0), op.b.index(1), -1)}; }},
    {"FftReal", [](Operation& op) { return Vars{op.b.gather(op.input(0), op.b.index(0), -1)}; }},
    {"Mfcc", lower_mfcc},
    {"Rfft", lower_rfft},
});

}  // namespace

Rules signal_rules() { return signal_operators; }

}  // namespace tl::mslite
