// For a given seed, the numbers that the runtime draws on Linux. Where it would seed from the clock, any draw is right,
// and ours is always the same.
#include <array>
#include <bit>
#include <cmath>

#include "formats/mslite/lower/operation.h"

namespace tl::mslite {
namespace {

// Philox 4x32 with ten rounds (Salmon and others, 2011).
std::array<std::uint32_t, 4> philox(std::uint64_t key, std::uint64_t stream, std::uint64_t count) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  const auto high = [](std::uint64_t x) { return static_cast<std::uint32_t>(x >> 32U); };
  std::array words{low(count), high(count), low(stream), high(stream)};
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
    words = {high(second) ^ words[1] ^ (low(key) + (round * 0x9E3779B9U)), low(second),
             high(first) ^ words[3] ^ (high(key) + (round * 0xBB67AE85U)), low(first)};
  }
  return words;
}

Vars lower_uniform(Operation& op) {
  const Shape shape = op.b.integers(op.input(0));
  const auto key = static_cast<std::uint64_t>(op.n.integer("seed"));
  const auto stream = static_cast<std::uint64_t>(op.n.integer("seed2"));
  return {op.b.lazy_constant({DType::float32, shape}, [=] {
    Tensor drawn(DType::float32, shape);
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      drawn.set_real(i, std::ldexp(philox(key, stream, i / 4)[i % 4] & 0x7FFFFFU, -23));
    }
    return drawn;
  })};
}

// Marsaglia's polar method on Park and Miller's generator. Each C++ library pairs the two in its own way.
Tensor draw_normal(const Shape& shape, std::uint64_t seed) {
  constexpr std::uint64_t modulus = 2147483647;
  std::uint64_t state = seed % modulus == 0 ? 1 : seed % modulus;
  const auto next = [&] {
    state = state * 16807 % modulus;
    return (2 * (static_cast<float>(state - 1) / static_cast<float>(modulus - 1))) - 1;
  };
  Tensor drawn(DType::float32, shape);
  for (std::size_t i = 0; i < drawn.size();) {
    const float x = next();
    const float y = next();
    const float square = (x * x) + (y * y);
    if (square > 1 || square == 0) continue;
    const float factor = std::sqrt(-2 * std::log(square) / square);
    drawn.set_real(i++, y * factor);
    if (i < drawn.size()) drawn.set_real(i++, x * factor);
  }
  return drawn;
}

Var normal(Builder& b, const Shape& shape, double seed) {
  const auto whole = static_cast<std::uint64_t>(Tensor::of_reals(DType::uint32, {}, {seed}).integer_at(0));
  return b.lazy_constant({DType::float32, shape}, [=] { return draw_normal(shape, whole); });
}

Vars lower_normal(Operation& op) {
  const Var drawn = normal(op.b, op.b.static_shape(op.n.input(0)), op.n.real("seed"));
  return {op.b.add(op.b.multiply(drawn, op.n.real("scale")), op.n.real("mean"))};
}

Vars lower_standard_normal(Operation& op) {
  const double seed = op.n.real("seed");
  const double second_seed = op.n.real("seed2");
  return {normal(op.b, op.b.integers(op.input(0)), second_seed != 0 ? second_seed : seed)};
}

constexpr auto random_operators = std::to_array<Rule>({
    {"RandomNormal", lower_normal},
    {"RandomStandardNormal", lower_standard_normal},
    {"UniformReal", lower_uniform},
});

}  // namespace

Rules random_rules() { return random_operators; }

}  // namespace tl::mslite
