#include <cmath>

#include "program/rules/rules.h"

namespace tl::rules {

using prim::BinaryOp;
using prim::UnaryOp;

// Both enums list their operators in groups, by the elements that they take.
Types infer(const prim::Unary& unary, const Operands& operands) {
  const UnaryOp op = unary.op;
  const Elements allowed = op <= UnaryOp::round                 ? Elements::number
                           : op == UnaryOp::bitwise_not         ? Elements::integer_or_boolean
                           : op == UnaryOp::count_leading_zeros ? Elements::integer
                           : op <= UnaryOp::is_finite           ? Elements::number_or_boolean
                                                                : Elements::real;
  const DType dtype = operands.dtype(0, allowed);
  return {{allowed == Elements::number_or_boolean ? DType::boolean : dtype, operands.shape(0)}};
}

Types infer(const prim::Binary& binary, const Operands& operands) {
  const BinaryOp op = binary.op;
  if (op == BinaryOp::equal && operands.type(0).dtype == DType::string && operands.type(1).dtype == DType::string) {
    return {{DType::boolean, operands.broadcast_shape()}};
  }
  const Elements allowed = op <= BinaryOp::prelu                 ? Elements::number
                           : op == BinaryOp::atan2               ? Elements::real
                           : op <= BinaryOp::bitwise_xor         ? Elements::integer_or_boolean
                           : op <= BinaryOp::shift_right_logical ? Elements::integer
                                                                 : Elements::number_or_boolean;
  operands.type(1);
  const DType dtype = operands.shared_dtype(0, 1, allowed);
  return {{allowed == Elements::number_or_boolean ? DType::boolean : dtype, operands.broadcast_shape()}};
}

Types infer(const prim::Clamp& clamp, const Operands& operands) {
  if (std::isnan(clamp.low) || std::isnan(clamp.high)) fail_invalid("a bound is NaN");
  return {{operands.dtype(0, Elements::number), operands.shape(0)}};
}

Types infer(const prim::Select&, const Operands& operands) {
  operands.dtype(0, Elements::boolean);
  operands.type(2);
  return {{operands.shared_dtype(1, 2, Elements::any), operands.broadcast_shape()}};
}

Types infer(const prim::Convert& convert, const Operands& operands) {
  operands.dtype(0, Elements::number_or_boolean);
  if (!is_integer(convert.to) && !is_real(convert.to) && convert.to != DType::boolean) {
    fail_unsupported("converting to the type ", name_of(convert.to), " is not supported");
  }
  return {{convert.to, operands.shape(0)}};
}

Types infer(const prim::Rescale&, const Operands& operands) {
  for (std::size_t index = 0; index < 3; ++index) operands.dtype(index, Elements::integer);
  return {{DType::int32, operands.broadcast_shape()}};
}

Types infer(const prim::FakeQuantize& quantize, const Operands& operands) {
  if (quantize.levels < 2) fail_invalid("there must be at least 2 levels, not ", quantize.levels);
  operands.type(4);
  return {{operands.shared_dtype(0, 4, Elements::real), operands.broadcast_shape()}};
}

}  // namespace tl::rules
