#include "kernels/stages.h"

#include <array>
#include <utility>

#include "kernels/functions.h"

namespace tl::kernels {
namespace {

using Bits4 = VectorOf<std::uint32_t, lanes>;

constexpr std::size_t granule_bytes = granule * lane_bytes;

// A short function is written out for each vector of a granule, since the loop would cost as much as its body.
template <bool IsShort, class Function, class Result, class... Vectors>
Loop loop_over(Result (Function::* /*signature*/)(Vectors...) const) {
  return [](const Stream* inputs, std::byte* output, std::size_t granules) {
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      std::array streams{inputs[Index]...};
#pragma clang loop unroll(disable)
      for (; granules > 0; --granules, output += granule_bytes) {
#pragma clang loop unroll_count(IsShort ? 4 : 1)
        for (std::size_t at = 0; at < granule_bytes; at += sizeof(Result)) {
          store(output + at, Function()(load<Vectors>(streams[Index].at + at)...));
        }
        ((streams[Index].at += streams[Index].step), ...);
      }
    }(std::index_sequence_for<Vectors...>());
  };
}

template <class Function>
Loop short_loop(Function /*function*/) {
  return loop_over<true>(&Function::operator());
}

template <class Function>
Loop long_loop(Function /*function*/) {
  return loop_over<false>(&Function::operator());
}

[[gnu::always_inline]] inline Float4 nearest(Float4 x) { return __builtin_elementwise_nearbyint(x); }

[[gnu::always_inline]] inline Float4 half_up(Float4 x) {
  const Float4 below = __builtin_elementwise_floor(x);
  return below - __builtin_convertvector(x - below >= 0.5F, Float4);
}

[[gnu::always_inline]] inline Float4 half_away(Float4 x) { return with_sign_of(x, half_up(magnitude(x))); }

template <std::size_t Count>
[[gnu::always_inline]] inline std::array<Float4, Count> settings_in(const Stream& stream) {
  std::array<Float4, Count> settings;
  for (std::size_t i = 0; i < Count; ++i) settings[i] = splat<Float4>(load<float>(stream.at + i * sizeof(float)));
  return settings;
}

template <class Function>
[[gnu::always_inline]] inline void map_floats(Stream x, std::byte* output, std::size_t granules,
                                              const Function& function) {
#pragma clang loop unroll(disable)
  for (; granules > 0; --granules, x.at += x.step, output += granule_bytes) {
    for (std::size_t at = 0; at < granule_bytes; at += sizeof(Float4))
      store(output + at, function(load<Float4>(x.at + at)));
  }
}

template <Float4 (*Round)(Float4)>
void snap(const Stream* inputs, std::byte* output, std::size_t granules) {
  const auto [scale, low, high, step] = settings_in<4>(inputs[1]);
  map_floats(inputs[0], output, granules, [&](Float4 x) { return clamped(Round(x * scale), low, high) * step; });
}

// A division is the slowest part, so the one by `steps` is a product with its inverse, in two parts. The first has so
// few bits that its products are exact, and the sum is then nearer to the quotient than any tie is: it rounds alike.
void fake_quantize_evenly(const Stream* inputs, std::byte* output, std::size_t granules) {
  const auto [low, high, out_low, out_range, steps] = settings_in<5>(inputs[1]);
  const Float4 width = high - low;
  const auto coarse = Float4(Int4(1 / steps) & -2 * most_even_steps);
  const Float4 fine = (1 - coarse * steps) / steps;
  map_floats(inputs[0], output, granules, [&](Float4 x) {
    const Float4 level = nearest((clamped(x, low, high) - low) / width * steps);
    return multiply_add(level * fine, level, coarse) * out_range + out_low;
  });
}

// Scalar multiplications are quicker than SIMD's 64-bit ones, which also lack a shift for each lane.
[[gnu::always_inline]] inline void rescale_granule(const std::array<Stream, 4>& streams, std::byte* output) {
#pragma clang loop vectorize(disable) unroll_count(4)
  for (std::size_t at = 0; at < granule_bytes; at += lane_bytes) {
    const auto lane = [&](std::size_t index) -> std::int64_t { return load<std::int32_t>(streams[index].at + at); };
    const std::int64_t sign = lane(0) >> 63;
    const std::int64_t product = lane(0) * lane(1) + ((lane(3) ^ sign) - sign);
    // The lanes past the end of a tensor hold any shift.
    store(output + at, static_cast<std::int32_t>(((product >> ((lane(2) - 1) & 63)) + 1) >> 1));
  }
}

void rescale(const Stream* inputs, std::byte* output, std::size_t granules) {
  std::array streams{inputs[0], inputs[1], inputs[2], inputs[3]};
  for (; granules > 0; --granules, output += granule_bytes) {
    rescale_granule(streams, output);
    for (Stream& stream : streams) stream.at += stream.step;
  }
}

[[gnu::noinline]] void rescale_one(const Stream* inputs, std::size_t index, std::byte* output) {
  std::array streams{inputs[0], inputs[1], inputs[2], inputs[3]};
  for (Stream& stream : streams) stream.at += index * stream.step;
  rescale(streams.data(), output, 1);
}

// Four roundings put a float's guess within 2^-22 of the truth, relatively. Where no tie is within twice that, the
// guess rounds as the truth does; any other granule is done again exactly.
void rescale_to_small(const Stream* inputs, std::byte* output, std::size_t granules) {
  std::array streams{inputs[0], inputs[4], inputs[5]};
  for (std::size_t index = 0; index < granules; ++index, output += granule_bytes) {
    Float4 worst{};
    for (std::size_t at = 0; at < granule_bytes; at += sizeof(Float4)) {
      const Float4 x = __builtin_convertvector(load<Int4>(streams[0].at + at), Float4);
      const Float4 guess =
          multiply_add(with_sign_of(x, load<Float4>(streams[2].at + at)), x, load<Float4>(streams[1].at + at));
      const Float4 rounded = guess + rounding_offset;
      const Float4 reach =
          multiply_add(magnitude(guess - (rounded - rounding_offset)), magnitude(guess), splat<Float4>(0x1p-21F));
      worst = worst < reach ? reach : worst;
      store(output + at, integer_in(rounded));
    }
    if (is_any_set(worst >= 0.5F)) rescale_one(inputs, index, output);
    for (Stream& stream : streams) stream.at += stream.step;
  }
}

template <class Lanes>
[[gnu::noinline]] void requantize_one(const Stream* inputs, std::size_t index, std::byte* output) {
  for (std::size_t at = 0; at < granule_bytes; at += sizeof(Lanes)) {
    store(output + at, __builtin_convertvector(load<Lanes>(inputs[0].at + index * inputs[0].step + at), Int4));
  }
  const std::array streams{Stream{output, 0}, inputs[1], inputs[2], inputs[3]};
  rescale_one(streams.data(), index, output);
  const auto [low, high, zero_point] = settings_in<3>(inputs[6]);
  const auto whole = [](Float4 x) { return integer_in(x + rounding_offset); };
  for (std::size_t at = 0; at < granule_bytes; at += sizeof(Int4)) {
    store(output + at, clamped(load<Int4>(output + at), whole(low), whole(high)) + whole(zero_point));
  }
}

// As rescale_to_small. The guess is clamped first, which bounds its error once for all.
template <class Lanes>
void requantize(const Stream* inputs, std::byte* output, std::size_t granules) {
  constexpr float near_a_tie = 0.5F - largest_requantized * 0x1p-21F;
  const auto [low, high, zero_point] = settings_in<3>(inputs[6]);
  const Float4 offset = zero_point + rounding_offset;
  std::array streams{inputs[0], inputs[4], inputs[5]};
  for (std::size_t index = 0; index < granules; ++index, output += granule_bytes) {
    Float4 worst{};
    for (std::size_t at = 0; at < granule_bytes; at += sizeof(Float4)) {
      const Float4 x = __builtin_convertvector(load<Lanes>(streams[0].at + at), Float4);
      const Float4 guess =
          clamped(multiply_add(with_sign_of(x, load<Float4>(streams[2].at + at)), x, load<Float4>(streams[1].at + at)),
                  low, high);
      const Float4 rounded = guess + offset;
      const Float4 distance = magnitude(guess - (rounded - offset));
      worst = worst < distance ? distance : worst;
      store(output + at, integer_in(rounded));
    }
    if (is_any_set(worst >= near_a_tie)) [[unlikely]]
      requantize_one<Lanes>(inputs, index, output);
    for (Stream& stream : streams) stream.at += stream.step;
  }
}

void look_up(const Stream* inputs, std::byte* output, std::size_t granules) {
  Stream indices = inputs[0];
  const auto* table = reinterpret_cast<const std::int32_t*>(inputs[1].at);
#pragma clang loop unroll(disable)
  for (; granules > 0; --granules, indices.at += indices.step, output += granule_bytes) {
    for (std::size_t at = 0; at < granule_bytes; at += lane_bytes)
      store(output + at, table[load<std::uint8_t>(indices.at + at)]);
  }
}

template <class From, class To>
void convert(const Stream* inputs, std::byte* output, std::size_t granules) {
  // Narrowing packs whole granules, while widening loads each vector for itself.
  constexpr std::size_t width = sizeof(To) < sizeof(From) ? granule : lanes;
  Stream stream = inputs[0];
#pragma clang loop unroll(disable)
  for (; granules > 0; --granules, stream.at += stream.step, output += granule * sizeof(To)) {
    for (std::size_t i = 0; i < granule; i += width) {
      VectorOf<From, width> from;
      std::memcpy(&from, stream.at + i * sizeof(From), sizeof from);
      const auto to = __builtin_convertvector(from, VectorOf<To, width>);
      std::memcpy(output + i * sizeof(To), &to, sizeof to);
    }
  }
}

}  // namespace

Loop loop_of(Stage stage) {
  using F = Float4;
  switch (stage) {
    case Stage::add: return short_loop([](F a, F b) { return a + b; });
    case Stage::subtract: return short_loop([](F a, F b) { return a - b; });
    case Stage::multiply: return short_loop([](F a, F b) { return a * b; });
    case Stage::divide: return short_loop([](F a, F b) { return a / b; });
    case Stage::minimum: return long_loop([](F a, F b) { return smaller(a, b); });
    case Stage::maximum: return long_loop([](F a, F b) { return larger(a, b); });
    case Stage::prelu: return short_loop([](F a, F b) { return a < 0 ? a * b : a; });
    case Stage::clamp: return short_loop([](F x, F low, F high) { return clamped(x, low, high); });
    case Stage::abs: return long_loop([](F x) { return magnitude(x); });
    case Stage::sqrt: return long_loop([](F x) { return __builtin_elementwise_sqrt(x); });
    case Stage::exp: return long_loop([](F x) { return exp_of(x); });
    case Stage::sigmoid: return long_loop([](F x) { return sigmoid_of(x); });
    case Stage::tanh: return long_loop([](F x) { return tanh_of(x); });
    case Stage::erf: return long_loop([](F x) { return erf_of(x); });
    case Stage::hard_swish: return short_loop([](F x) { return x * (clamped(x + 3, F{}, splat<F>(6.0F)) / 6); });
    case Stage::floor: return long_loop([](F x) { return __builtin_elementwise_floor(x); });
    case Stage::ceil: return long_loop([](F x) { return __builtin_elementwise_ceil(x); });
    case Stage::trunc: return long_loop([](F x) { return __builtin_elementwise_trunc(x); });
    case Stage::round_half_even: return short_loop([](F x) { return nearest(x); });
    case Stage::round_half_away: return short_loop([](F x) { return half_away(x); });
    case Stage::round_half_up: return short_loop([](F x) { return half_up(x); });
    case Stage::fake_quantize:
      return long_loop([](F x, F in_low, F in_high, F out_low, F out_high, F steps) {
        const F inside = nearest((x - in_low) / (in_high - in_low) * steps) / steps * (out_high - out_low) + out_low;
        const F unless_low = x > (in_low < in_high ? in_high : in_low) ? out_high : inside;
        return x <= (in_high < in_low ? in_high : in_low) ? out_low : unless_low;
      });
    case Stage::fake_quantize_rising:
      return short_loop([](F x, F low, F high, F out_low, F out_range, F steps) {
        return nearest((clamped(x, low, high) - low) / (high - low) * steps) / steps * out_range + out_low;
      });
    case Stage::fake_quantize_evenly: return fake_quantize_evenly;
    case Stage::snap_half_even: return snap<nearest>;
    case Stage::snap_half_away: return snap<half_away>;
    case Stage::snap_half_up: return snap<half_up>;
    case Stage::quantize:
      return short_loop([](F x, F low, F high) {
        return integer_in(clamped(x, low, high) + rounding_offset) & (x == x);  // NOLINT(misc-redundant-expression)
      });
    case Stage::to_float: return convert<std::int32_t, float>;
    case Stage::to_integer: return convert<float, std::int32_t>;
    case Stage::add_integers: return short_loop([](Bits4 a, Bits4 b) { return a + b; });
    case Stage::subtract_integers: return short_loop([](Bits4 a, Bits4 b) { return a - b; });
    case Stage::multiply_integers: return short_loop([](Bits4 a, Bits4 b) { return a * b; });
    case Stage::clamp_integers: return short_loop([](Int4 x, Int4 low, Int4 high) { return clamped(x, low, high); });
    case Stage::less_integers: return long_loop([](Int4 a, Int4 b) { return (a < b) & 1; });
    case Stage::select: return long_loop([](Int4 condition, Int4 a, Int4 b) { return condition != 0 ? a : b; });
    case Stage::look_up: return look_up;
    case Stage::rescale: return rescale;
    case Stage::rescale_to_small: return rescale_to_small;
    case Stage::requantize: return requantize<Int4>;
    case Stage::requantize_floats: return requantize<Float4>;
  }
  std::unreachable();
}

Loop widening_loop(Storage storage) {
  return with_element(storage, []<class Element> -> Loop { return convert<Element, LaneOf<Element>>; });
}

Loop narrowing_loop(Storage storage) {
  return with_element(storage, []<class Element> -> Loop { return convert<LaneOf<Element>, Element>; });
}

}  // namespace tl::kernels
