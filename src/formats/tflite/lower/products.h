// Sums of products with a node's weights, in the three kinds of arithmetic that a layer may have: reals, integers, and
// "hybrid", where real inputs are quantised at run time to meet integer weights.
#pragma once

#include "formats/lowering.h"

namespace tl::tflite {

// As the Conv and MatMul primitives take them. The channels of the result are on its last axis.
struct Factors {
  Var x;
  Var weights;
  Var bias;
  Var x_zero_point;
  Var weight_zero_point;
  DType result = DType::unknown;
};
using Product = std::function<Var(const Factors&)>;

// Rows of x times weights of shape [O, I].
Var dense_product(Builder& b, const Factors& factors);

struct HybridInput {
  prim::Integers axes{-1};  // Those that share a scale.
  bool has_zero_point = false;
};
// x is real; the node's input `weights` need not be.
Var real_product(NodeLowering& n, Var x, std::size_t weights, Var bias, const HybridInput& hybrid,
                 const Product& product);

// x is stored as the node's input `x_index` is. The sums are int32 or, for int16, mostly int64.
Var integer_product(NodeLowering& n, Var x, std::size_t x_index, std::size_t weights, Var bias, const Product& product);
// The factors for sums of 64 bits keep only 15 bits of their multiplier.
Var rescale_sums(Builder& b, Var sums, const std::vector<double>& factors);

}  // namespace tl::tflite
