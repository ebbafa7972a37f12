// Between the stored numbers of quantised values and the real numbers that they stand for.
#pragma once

#include "formats/mslite/lower/operation.h"

namespace tl::mslite {

inline bool is_quantized(const Value& value) { return !value.quantization.scales.empty(); }

Var real_form(NodeLowering& n, ValueId value, Var stored);
Var stored_form(NodeLowering& n, ValueId value, Var reals);

// The operands of a convolution or matrix product. If the node is int8 throughout, they are the stored integers, and
// the sums are rescaled as the runtime does it, bit for bit. Otherwise they are real, and the zero points are none.
class LayerOperands {
 public:
  // `channel_axis` is the axis of the weights that becomes the result's last.
  LayerOperands(Operation& op, std::int64_t channel_axis);

  Var x;
  Var weights;
  Var bias;  // May be none.
  Var x_zero_point;
  Var weight_zero_point;

  // From sums that include the bias.
  Var result_of(Var sums) const;

 private:
  Operation& op_;
};

}  // namespace tl::mslite
