// Arithmetic that several formats have. Axes may be negative.
#pragma once

#include <string_view>

#include "program/builder.h"

namespace tl {

// As NumPy's: a vector gains an axis and loses it again, and is never transposed.
Var matmul(Builder& b, Var left, Var right, bool transpose_left = false, bool transpose_right = false);
// "ij,jk->ik", with an ellipsis, repeated letters and the implicit form. Sizes must be known.
Var einsum(Builder& b, std::string_view equation, const Vars& operands);

enum class EpsilonMode : std::uint8_t {
  inside_root,   // sqrt(v + epsilon)
  outside_root,  // sqrt(v) + epsilon
  floor,         // sqrt(max(v, epsilon))
};
// (x - mean) / root of the variance, over the axes. Layer, instance and group normalisation are this, scaled.
Var standardize(Builder& b, Var x, const prim::Integers& axes, double epsilon,
                EpsilonMode mode = EpsilonMode::inside_root);
// x / root of the sum of squares.
Var l2_normalize(Builder& b, Var x, const prim::Integers& axes, double epsilon, EpsilonMode mode);
// The four are vectors along `axis`; scale and bias may be none.
Var batch_normalize(Builder& b, Var x, Var scale, Var bias, Var mean, Var variance, double epsilon, std::int64_t axis);
// x / (bias + alpha * sum)^beta, where the squares are summed from `before` cells back to `after` cells on, along each
// of the axes. alpha is not divided by the window's size.
struct LocalResponse {
  prim::Integers axes;
  std::int64_t before = 0;
  std::int64_t after = 0;
  double bias = 1;
  double alpha = 1;
  double beta = 1;
};
Var local_response_normalize(Builder& b, Var x, const LocalResponse& response);

// x is [N, spatial..., C], with known spatial sizes. Cell i covers floor(i * input / output) up to
// ceil((i + 1) * input / output). Gives the result and, for `max`, indices as Pool does.
Vars adaptive_pool(Builder& b, Var x, prim::PoolOp op, const prim::Integers& sizes);

}  // namespace tl
