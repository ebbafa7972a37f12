#pragma once

#include "program/primitives/elementwise.h"
#include "runtime/ops/integer_type.h"

namespace tl::runtime {

// One element of a Binary whose result has its operands' type, `dtype`. The real result is not yet rounded to it.
double real_result(const prim::Binary& binary, DType dtype, double a, double b);
Integer integer_result(prim::BinaryOp op, const IntegerType& type, Integer a, Integer b);

}  // namespace tl::runtime
