// What the file says of a node's operands, and the ways into and out of their stored integers.
#pragma once

#include "formats/lowering.h"
#include "program/composite/fixed_point.h"

namespace tl::tflite {

// real = (stored - zero_point) * scale, for a whole tensor. The file has the scale as a float.
struct Affine {
  DType dtype = DType::unknown;
  double scale = 1;
  std::int64_t zero_point = 0;

  float narrow_scale() const { return static_cast<float>(scale); }
  bool operator==(const Affine&) const = default;
};

struct Bounds {
  double low;
  double high;
};

// Whether that input is of 16 bits or fewer, and has scales. Wider ones with scales are biases.
bool is_quantized(const NodeLowering& n, std::size_t input);
// These throw `invalid` unless the operand has one scale.
Affine input_affine(const NodeLowering& n, std::size_t index);
Affine output_affine(const NodeLowering& n);

// For an operator that has no quantised form: `unsupported` if the input has scales.
Var plain_input(NodeLowering& n, std::size_t index);
// None also for a constant with no elements, which old converters wrote in place of an absent operand.
Var present_input(NodeLowering& n, std::size_t index);
// As int64 of rank 1.
Var list_input(NodeLowering& n, std::size_t index);
// The float32 numbers that an input stands for, whichever way it is stored.
Var real_input(NodeLowering& n, std::size_t index);
// The same for some entries of its first axis, without converting the others.
Var real_rows(NodeLowering& n, std::size_t index, Var rows);
bool has_block_scales(const NodeLowering& n, std::size_t input);

// The value's float32 scales or int32 zero points, shaped to broadcast against a tensor whose channels are on `axis`.
Var scales_of(NodeLowering& n, ValueId value, std::int64_t axis, std::int64_t rank);
Var zero_points_of(NodeLowering& n, ValueId value, std::int64_t axis, std::int64_t rank);

// stored - zero_point, as int32.
Var centered(Builder& b, Var stored, const Affine& form);
Var centered_input(NodeLowering& n, std::size_t index);
// The way back, within the real bounds and those of the type.
Var stored_form(Builder& b, Var steps, const Affine& form, std::optional<Bounds> bounds = {});
// For numbers that already have their zero point.
Var clamp_stored(Builder& b, Var stored, const Affine& form, std::optional<Bounds> bounds);

// With a multiplier of 15 bits.
FixedPoint in_16_bits(FixedPoint point);

// Of the node's fused activation, if it has one. Any but a clamp is unsupported.
std::optional<Bounds> activation_bounds(NodeLowering& n);
// Applies the node's fused activation to plain numbers.
Var activate(NodeLowering& n, Var x);

// The results of an elementwise function of int32 for every number of a type of 16 bits or fewer, which the plan
// computes once. They are in the order of their bits, so a negative number finds its entry from the end.
Var table_of(Builder& b, DType dtype, const std::function<Var(Var)>& function);
inline Var through_table(Builder& b, Var stored, const std::function<Var(Var)>& function) {
  return b.gather(table_of(b, b.dtype(stored), function), stored, 0);
}

inline Var as_int32(Builder& b, Var x) { return b.convert(x, DType::int32); }
inline Var as_scalar(Builder& b, Var x) { return b.reshape(x, prim::Integers{}); }
inline Var as_stated(NodeLowering& n, Var x, std::size_t output = 0) {
  return n.b.convert(x, n.stated_output_type(output).dtype);
}

}  // namespace tl::tflite
