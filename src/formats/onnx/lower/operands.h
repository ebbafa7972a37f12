// What the rules share in reading a node.
#pragma once

#include <limits>
#include <optional>

#include "formats/lowering.h"
#include "program/composite/arrange.h"
#include "program/composite/axes.h"

namespace tl::onnx {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

// An operator of another domain has the meaning that its namesakes have in the newest opset.
std::int64_t opset_of(const NodeLowering& n);

// The element type that an attribute names; the fallback where it is absent or UNDEFINED.
DType type_attribute(NodeLowering& n, std::string_view name, DType fallback = DType::unknown);

// A list that was an attribute in early opsets, and is an input in later ones. Empty if there is neither.
prim::Integers list_operand(NodeLowering& n, std::string_view attribute, std::size_t input);

// Of one element and any rank, as a scalar.
Var scalar_of(Builder& b, Var x);
// A real narrower than float32 as float32, for work of several steps that is rounded once. None stays none.
Var widened(Builder& b, Var x);
// The size of an axis, as an int64 scalar.
Var size_of(Builder& b, Var x, std::int64_t axis);
// Each slice along the axis `count` times in a row, up to `length` slices in all.
Var repeated_along(Builder& b, Var x, std::int64_t axis, Var length, std::int64_t count);

// From strides, dilations, pads and auto_pad.
prim::Window window_of(NodeLowering& n);
// With ceil_mode and kernel_shape too.
prim::Pool pool_of(NodeLowering& n, prim::PoolOp op);
// Both are channels first, and so is the result. `others` are the operands of prim::Conv that follow them.
Var convolved(NodeLowering& n, Var x, Var weights, const Vars& others);

// Sets the output, rounded to the type of the first input.
inline void set_rounded(NodeLowering& n, Var result) { n.set_output(n.b.convert(result, n.b.dtype(n.input(0)))); }

}  // namespace tl::onnx
