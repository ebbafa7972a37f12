// The few figures of a run's value by which the graph is coloured.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "core/model.h"

namespace tl {

// Trivially copyable. A figure that the value does not have is NaN.
struct ValueSummary {
  ValueId value;
  NodeId node;  // That made it, if any.
  // Of the finite elements; of a quantised value, the real numbers that they stand for.
  double lowest = NAN;
  double highest = NAN;
  // The share of elements at a limit other than zero. A limit at zero is a ReLU at work, not a lack of range.
  double saturated = NAN;
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;
};

// Gives an operand's elements, or an empty tensor.
using ReadOperand = std::function<Tensor(ValueId)>;

// The limits are those of an integer type of up to 16 bits, of a value's annotation `range`, or of the node that
// clamps or fake-quantises it.
ValueSummary summary_of(const Model& model, ValueId value, NodeId producer, const Tensor& tensor,
                        const ReadOperand& read_operand);

}  // namespace tl
