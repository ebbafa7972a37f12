// Elementwise arithmetic on short arrays of lanes. A chain of these passes over each piece of a tensor in turn.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/storage.h"

namespace tl::kernels {

// Stages read and write whole granules, so arrays need room up to the next multiple.
inline constexpr std::size_t granule = 16;

inline constexpr int most_even_steps = 256;
inline constexpr int largest_requantized = 256;

struct Stream {
  const std::byte* at;
  std::size_t step;  // In bytes, from one granule to the next. With 0, one granule stands for all.
};

using Loop = void (*)(const Stream* inputs, std::byte* output, std::size_t granules);

enum class Stage : std::uint8_t {
  // Floats. Whatever compares them gives NaN if an operand is NaN.
  add,
  subtract,
  multiply,
  divide,
  minimum,
  maximum,
  prelu,
  clamp,  // (x, low, high)
  abs,
  sqrt,
  exp,
  sigmoid,
  tanh,
  erf,
  hard_swish,
  floor,
  ceil,
  trunc,
  round_half_even,
  round_half_away,
  round_half_up,
  fake_quantize,  // (x, in_low, in_high, out_low, out_high, levels - 1), as prim::FakeQuantize
  // (x, in_low, in_high, out_low, out_high - out_low, levels - 1): the same, where in_low < in_high.
  fake_quantize_rising,
  // These take `settings`: a stream of floats that does not move, and is held in registers.
  // (x, {in_low, in_high, out_low, out_high - out_low, levels - 1}): the same again, for up to `most_even_steps`.
  fake_quantize_evenly,
  // (x, {scale, low, high, step}) -> clamp(round(x * scale), low, high) * step
  snap_half_even,
  snap_half_away,
  snap_half_up,
  // (x, low, high): the nearest integer, ties to even, between bounds that are below 2^22 in size. NaN gives 0.
  quantize,
  // Conversions. The second takes whole numbers that int32 holds.
  to_float,
  to_integer,
  // Integers, which wrap.
  add_integers,
  subtract_integers,
  multiply_integers,
  clamp_integers,
  less_integers,
  select,   // (condition, if_true, if_false), for either kind of lane.
  look_up,  // (index, table): the entry for the index's low byte, from a stream of 256 lanes that does not move.
  // (x, multiplier, shift, nudge) -> (x * multiplier + 2^(shift - 1) + (x < 0 ? -nudge : nudge)) >> shift
  rescale,
  // The same, quicker where results are below a few thousand. It also takes multiplier and nudge over 2^shift, as
  // floats, and a multiplier must not be negative.
  rescale_to_small,
  // That, clamped and then shifted by the settings {low, high, zero_point}, none beyond `largest_requantized` in size.
  requantize,
  requantize_floats,  // Its x are whole numbers in floats.
};

Loop loop_of(Stage stage);
// From elements as they are stored to lanes, and back. Integers keep their low bits.
Loop widening_loop(Storage storage);
Loop narrowing_loop(Storage storage);

}  // namespace tl::kernels
