// The elementwise operators that shape arithmetic uses, one element at a time. Others give nothing, and so does a
// result that is not defined or does not fit 64 bits.
#pragma once

#include <optional>

#include "program/primitives/elementwise.h"

namespace tl {

double rounded(double value, prim::Rounding rounding);
std::optional<double> apply_to_real(const prim::Unary& unary, double x);
std::optional<std::int64_t> apply_to_integer(const prim::Unary& unary, std::int64_t x);
std::optional<double> apply_to_reals(prim::BinaryOp op, double a, double b);
std::optional<std::int64_t> apply_to_integers(prim::BinaryOp op, std::int64_t a, std::int64_t b);

}  // namespace tl
