#include "runtime/ops/convert.h"

#include <cmath>
#include <limits>

#include "program/scalar_arithmetic.h"
#include "runtime/ops/integer_type.h"
#include "runtime/ops/ops.h"

namespace tl::runtime {
namespace {

// The types that are not listed have no infinity and no NaN to overflow to.
double largest_finite(DType dtype) {
  if (dtype == DType::float8_e4m3fnuz) return 240;
  if (dtype == DType::float8_e5m2fnuz) return 57344;
  switch (dtype) {
    case DType::float8_e4m3fn: return 448;
    case DType::float8_e5m2: return 57344;
    case DType::float8_e8m0fnu: return 0x1p127;
    case DType::float16: return 65504;
    case DType::bfloat16: return 0x1.FEp127;
    case DType::float32: return std::numeric_limits<float>::max();
    default: return std::numeric_limits<double>::max();
  }
}

Tensor to_real(const Tensor& x, const TensorType& type, bool saturates) {
  // An int64 must not be rounded to double on its way to float32.
  if (x.dtype() == DType::int64 && type.dtype == DType::float32) {
    return map_elements<Integer>(type, [](Integer value) { return value; }, x);
  }
  const double limit = saturates ? largest_finite(type.dtype) : std::numeric_limits<double>::infinity();
  return map_elements<double>(
      type, [limit](double value) { return std::abs(value) > limit ? std::copysign(limit, value) : value; }, x);
}

}  // namespace

Tensor converted(const Tensor& x, const prim::Convert& convert) {
  const TensorType type{convert.to, x.shape()};
  if (is_real(convert.to)) return to_real(x, type, convert.overflow == prim::Overflow::saturate);
  if (convert.to == DType::boolean) {
    return map_elements<double>(type, [](double value) { return Integer{value != 0}; }, x);
  }
  const IntegerType target(convert.to, convert.overflow);
  if (is_real(x.dtype())) {
    return map_elements<double>(
        type, [&](double value) { return target.from_real(rounded(value, convert.rounding)); }, x);
  }
  if (x.dtype() == convert.to) return x;
  const bool is_uint64 = x.dtype() == DType::uint64;
  return map_elements<Integer>(
      type, [&](Integer value) { return is_uint64 && value < 0 ? target.overflowed(value, true) : target.fit(value); },
      x);
}

Tensor converted(Tensor&& x, const prim::Convert& convert) {
  return x.dtype() == convert.to ? std::move(x) : converted(x, convert);
}

Tensor evaluate(const prim::Convert& convert, const Call& call) { return converted(call[0], convert); }

}  // namespace tl::runtime
