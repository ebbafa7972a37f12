#include "io/seeded.h"

#include <utility>

namespace tl {
namespace {

// SplitMix64. The standard distributions differ between libraries.
std::uint64_t next_random(std::uint64_t& state) {
  state += 0x9E3779B97F4A7C15;
  std::uint64_t mixed = (state ^ state >> 30U) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EB;
  return mixed ^ mixed >> 31U;
}

}  // namespace

Tensor seeded_tensor(DType dtype, Shape shape, std::uint64_t seed) {
  Tensor tensor(dtype, std::move(shape));
  if (dtype == DType::string) return tensor;
  const std::uint64_t mask = dtype == DType::boolean || bits_of(dtype) > 16 ? 1 : 0xFFFF;
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    const std::uint64_t random = next_random(seed);
    if (is_whole(dtype)) {
      tensor.set_integer(i, static_cast<std::int64_t>(random & mask));
    } else {
      tensor.set_real(i, static_cast<double>(random >> 40U) * 0x1p-24);
    }
  }
  return tensor;
}

}  // namespace tl
