#pragma once

#include "program/primitives/elementwise.h"
#include "runtime/ops/integer_type.h"

namespace tl::runtime {

// One element of a Unary whose result has its operand's type. The real result is not yet rounded to it.
double real_result(const prim::Unary& unary, double x);
Integer integer_result(prim::UnaryOp op, const IntegerType& type, Integer x);

}  // namespace tl::runtime
