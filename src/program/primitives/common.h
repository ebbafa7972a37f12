// What holds for every primitive.
//
// - A comment "(x, y?) -> z" lists operands and results. One marked "?" may be none, or be left off the end.
// - Axes in a primitive are never negative; the Builder's methods take negative ones.
// - Operands that give shapes, bounds or indices may have any integer type.
// - "Broadcast" is NumPy's rule.
// - Reals narrower than float32 are computed in float32 or better, and each result is rounded once to its type.
// - The shape rules (shape_rules.h) check types, shapes and parameters. Only what depends on the data, such as an
//   index, is left to the kernel.
#pragma once

#include <cstdint>
#include <vector>

namespace tl::prim {

using Integers = std::vector<std::int64_t>;

enum class Rounding : std::uint8_t { half_even, half_away, half_up, half_down, toward_zero, floor, ceil };

// For an integer result that its type does not hold.
enum class Overflow : std::uint8_t {
  wrap,
  saturate,
  unpredictable,  // The run stops with that kind of error.
};

// For a maximum or minimum. With `ignore`, the result is NaN only if every candidate is.
enum class NanMode : std::uint8_t { propagate, ignore };

}  // namespace tl::prim
