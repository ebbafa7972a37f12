#pragma once

#include "program/primitives/common.h"

namespace tl::prim {

// Of no elements: 0, 1, NaN (0 for integers), the lowest or minus infinity, the highest or infinity, true, false.
enum class ReduceOp : std::uint8_t {
  sum,
  product,
  mean,  // Integers: the sum in 64 bits, divided towards zero.
  max,
  min,
  all,  // Booleans.
  any,  // Booleans.
};

// (x) -> y, of x's type. The axes are ascending and distinct; with none, y is x.
struct Reduce {
  ReduceOp op = ReduceOp::sum;
  Integers axes;
  bool keep_dims = false;
  NanMode nan = NanMode::propagate;
  Overflow overflow = Overflow::wrap;  // Of each partial sum.
};

// (x) -> the int64 index of the first extreme along the axis, which is dropped. With NanMode::propagate the first NaN
// wins; with `ignore`, a row of NaNs gives 0.
struct ArgReduce {
  std::int64_t axis = 0;
  bool largest = true;
  bool last = false;  // The last of equals, not the first.
  NanMode nan = NanMode::propagate;
};

// (x) -> its running sums.
struct CumulativeSum {
  std::int64_t axis = 0;
  bool exclusive = false;
  bool reverse = false;
};

// (x, k) -> (values, int64 indices): the min(k, size) best along the axis, best first. Of equals, the lower index is
// better. NaN is larger than every number.
struct TopK {
  std::int64_t axis = 0;
  bool largest = true;
  bool in_index_order = false;  // The same elements, in the order that they have in x.
};

// (x) -> y. Reals only.
struct Softmax {
  std::int64_t axis = 0;
  bool is_log = false;
};

}  // namespace tl::prim
