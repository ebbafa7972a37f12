// Runs small programs, and writes tensors in few words.
#pragma once

#include <limits>
#include <vector>

#include "program/builder.h"
#include "runtime/execute.h"
#include "support/testing.h"

namespace tl::runtime::testing {

using Tensors = std::vector<Tensor>;
using Reals = std::vector<double>;
using prim::Integers;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Without a shape, these have one axis.
Tensor floats(const Reals& values, std::optional<Shape> shape = {}, DType dtype = DType::float32);
Tensor integers(DType dtype, const Integers& values, std::optional<Shape> shape = {});
inline Tensor longs(const Integers& values, std::optional<Shape> shape = {}) {
  return integers(DType::int64, values, std::move(shape));
}
// Whole numbers from -largest to largest.
Tensor seeded(DType dtype, Shape shape, std::uint32_t seed, int largest = 9);

// Runs one primitive, on the tuned kernels and on the plain ones, and checks that they agree, floats to within
// rounding. The operands are
// parameters, so that nothing is folded; a Tensor() is left out.
Tensors run_all(const Primitive& primitive, const Tensors& operands);
inline Tensor run(const Primitive& primitive, const Tensors& operands) { return run_all(primitive, operands).front(); }

// In units in the last place of a float32. NaN is near to NaN only.
double units_apart(double actual, double exact);

// "2×2: 1 2 NaN 4"
std::string text_of(const Tensor& tensor);
inline std::string result_of(const Primitive& primitive, const Tensors& operands) {
  return text_of(run(primitive, operands));
}

}  // namespace tl::runtime::testing
