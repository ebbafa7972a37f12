// Operators that pass their input on, in its own type or in another.
#include <random>

#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

// A power of two: the nearest one, or the next that is not below or not above.
Var to_exponent(NodeLowering& n, Var x, bool saturates) {
  Builder& b = n.b;
  constexpr DType to = DType::float8_e8m0fnu;
  x = b.unary(prim::UnaryOp::abs, b.convert(x, DType::float64));
  if (saturates) x = b.clamp(x, 0x1p-127, 0x1p127);
  const int direction = n.choice<int>("round_mode", {{"up", 1}, {"down", -1}, {"nearest", 0}}, "up");
  const Var nearest = b.convert(b.convert(x, to), DType::float64);
  if (direction == 0) return b.convert(x, to);
  const Var is_past = direction > 0 ? b.less(nearest, x) : b.less(x, nearest);
  return b.convert(b.select(is_past, b.multiply(nearest, direction > 0 ? 2 : 0.5), nearest), to);
}

void cast_to(NodeLowering& n, DType to) {
  Builder& b = n.b;
  Var x = n.input(0);
  const bool saturates = n.boolean("saturate", true);
  n.ignore({"round_mode"});
  if (to == DType::float8_e8m0fnu) return n.set_output(to_exponent(n, x, saturates));
  if (is_real(to) && bits_of(to) <= 8) {
    return n.set_output(
        b.emit(prim::Convert{.to = to, .overflow = saturates ? prim::Overflow::saturate : prim::Overflow::wrap}, {x}));
  }
  // A real that a narrow integer does not hold keeps its low bits, as in NumPy and onnxruntime.
  if (is_real(b.dtype(x)) && is_integer(to) && bits_of(to) < 32) x = b.convert(x, DType::int32);
  n.set_output(b.convert(x, to));
}

// The draws of NumPy's RandomState(seed), which ONNX's reference implementation takes.
Tensor uniform_draws(const Shape& shape, std::uint32_t seed) {
  std::mt19937 engine(seed);
  Tensor draws(DType::float64, shape);
  for (double& draw : draws.elements<double>()) {
    const auto high = static_cast<double>(engine() >> 5U);
    draw = (high * 0x1p26 + static_cast<double>(engine() >> 6U)) * 0x1p-53;
  }
  return draws;
}

void dropout(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  n.ignore({"ratio", "seed"});
  const Var is_training = n.optional_input(2);
  if (!is_training || b.integer(is_training) == 0) {
    return n.set_outputs({x, b.full(opset_of(n) < 10 ? b.dtype(x) : DType::boolean, b.shape_of(x), 1)});
  }
  const Var ratio = n.optional_input(1) ? scalar_of(b, n.input(1)) : b.scalar(DType::float32, 0.5);
  const Shape shape = b.static_shape(x);
  const auto seed = static_cast<std::uint32_t>(n.integer("seed", 0));
  const Var draws = b.lazy_constant({DType::float64, shape}, [shape, seed] { return uniform_draws(shape, seed); });
  const Var mask = b.less_equal(b.convert(ratio, DType::float64), draws);
  n.set_outputs({b.select(mask, b.divide(x, b.subtract(1, b.convert(ratio, b.dtype(x)))), 0), mask});
}

constexpr auto cast_operators = std::to_array<Rule>({
    {"Cast", [](NodeLowering& n) { cast_to(n, type_attribute(n, "to")); }},
    {"CastLike", [](NodeLowering& n) { cast_to(n, n.b.dtype(n.input(1))); }},
    {"Dropout", dropout},
    {"Identity", [](NodeLowering& n) { n.set_output(n.input(0)); }},
});

}  // namespace

Rules cast_rules() { return cast_operators; }

}  // namespace tl::onnx
