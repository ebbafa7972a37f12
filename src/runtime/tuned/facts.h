// What a plan knows of its variables. The ranges of integers prove which arithmetic cannot overflow, so that it may
// run on 32-bit lanes without checks, and which requirements always hold.
#pragma once

#include <optional>
#include <vector>

#include "kernels/storage.h"
#include "runtime/plan.h"

namespace tl::runtime {

// Doubles count exactly far beyond int32, and past that only the order of size matters.
struct Interval {
  double low;
  double high;

  static Interval of(DType dtype);
  bool lies_in(const Interval& other) const { return other.low <= low && high <= other.high; }
  bool is_below(double size) const { return -size < low && high < size; }
};

inline Var operand_of(const Step& step, std::size_t index) {
  return index < step.inputs.size() ? step.inputs[index] : Var{};
}

template <class Kind>
const Kind* primitive_of(const Step& step) {
  return std::get_if<Kind>(&step.instruction->primitive);
}

class Facts {
 public:
  explicit Facts(const Plan& plan);

  DType dtype(Var x) const { return plan_.program[x].type.dtype; }
  const Shape& shape(Var x) const { return *plan_.program[x].type.shape; }
  std::size_t size(Var x) const { return static_cast<std::size_t>(element_count(shape(x))); }
  const Tensor* constant(Var x) const;
  // Whether the shapes of its operands and of its one result are known, and neither empty nor huge.
  bool has_plain_shapes(const Step& step) const;
  // Nothing unless every value that it can have fits a lane.
  std::optional<kernels::Storage> storage(Var x) const;

  // Of integers and booleans; 0 for an operand that is left out.
  Interval range(Var x) const;
  Interval range_less(Var x, Var zero_point) const;
  // Whether its instruction's exact result always fits its type.
  bool never_overflows(Var x) const { return is_exact_[x.index]; }

 private:
  bool has_plain_shape(Var x) const;
  std::optional<Interval> exact_range(const Step& step) const;
  std::optional<Interval> binary_range(prim::BinaryOp op, Var a, Var b) const;
  std::optional<Interval> rescale_range(const prim::Rescale& rescale, const Step& step) const;
  std::optional<Interval> sum_range(const Step& step) const;

  const Plan& plan_;
  mutable std::vector<std::optional<Interval>> ranges_;
  std::vector<bool> is_exact_;
  Vars copy_of_;  // For a clamp that changes nothing, its operand.
};

}  // namespace tl::runtime
