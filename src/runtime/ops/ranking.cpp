#include "runtime/ops/ranking.h"

#include <bit>
#include <cmath>
#include <limits>

#include "runtime/ops/integer_type.h"

namespace tl::runtime {
namespace {

constexpr Integer least = std::numeric_limits<Integer>::min();
constexpr Integer greatest = std::numeric_limits<Integer>::max();

}  // namespace

void read_ranks(const Tensor& x, std::size_t first, bool largest, prim::NanMode nan, std::span<Integer> keys) {
  // Inverting every bit reverses the order, and cannot overflow as negating can.
  const Integer reversal = largest ? 0 : -1;
  if (!is_real(x.dtype())) {
    read_elements(x, first, keys);
    const Integer flips = reversal ^ (x.dtype() == DType::uint64 ? least : 0);
    for (Integer& key : keys) key ^= flips;
    return;
  }
  std::vector<double> values(keys.size());
  read_elements(x, first, values);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto magnitude = std::bit_cast<Integer>(std::abs(values[i]));
    keys[i] = (values[i] < 0 ? -magnitude : magnitude) ^ reversal;
    if (std::isnan(values[i])) keys[i] = nan == prim::NanMode::propagate ? greatest : least;
  }
}

Tensor worst_element(DType dtype, bool largest) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (is_real(dtype)) return Tensor::of_reals(dtype, {}, {largest ? -infinity : infinity});
  const IntegerType type(dtype);
  return Tensor::of_integers(dtype, {}, {largest ? type.lowest() : type.highest()});
}

}  // namespace tl::runtime
