// Elementwise arithmetic with one input, and changes of type.
#include <array>
#include <cmath>
#include "formats/tflite/lower/fractions.h"
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/tables.h"
#include "program/composite/quantize.h"

namespace tl::tflite {
namespace {

using prim::Rounding;
using prim::UnaryOp;

template <UnaryOp op>
void plain_unary(NodeLowering& n) {
  n.set_output(n.b.unary(op, plain_input(n, 0)));
}

template <Rounding rounding>
void rounded(NodeLowering& n) {
  n.set_output(n.b.round(plain_input(n, 0), rounding));
}

void absolute(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain_unary<UnaryOp::abs>(n);
  Builder& b = n.b;
  const double factor = input_affine(n, 0).scale / output_affine(n).scale;
  n.set_output(stored_form(b, rescale(b, b.unary(UnaryOp::abs, centered_input(n, 0)), factor), output_affine(n)));
}

void exponential(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain_unary<UnaryOp::exp>(n);
  n.set_output(tabulated(n, [](float x) { return std::exp(x); }));
}

void logarithm(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain_unary<UnaryOp::log>(n);
  const Affine to = output_affine(n);
  const float lowest = static_cast<float>(lowest_of(to.dtype) - to.zero_point) * to.narrow_scale();
  n.set_output(tabulated(n, [&](float x) { return x > 0 ? std::log(x) : lowest; }));
}

Var unsigned_steps(NodeLowering& n) {
  const Var steps = centered_input(n, 0);
  n.b.require(n.b.less_equal(0, steps), "a quantised value under a root is negative");
  return steps;
}

// The result is cut, not rounded.
void square_root(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain_unary<UnaryOp::sqrt>(n);
  Builder& b = n.b;
  const Var reals = b.multiply(b.convert(unsigned_steps(n), DType::float32), input_affine(n, 0).scale);
  n.set_output(
      stored_form(b, as_int32(b, b.divide(b.unary(UnaryOp::sqrt, reals), output_affine(n).scale)), output_affine(n)));
}

void inverse_square_root(NodeLowering& n) {
  if (!is_quantized(n, 0)) return plain_unary<UnaryOp::rsqrt>(n);
  constexpr int bits = 20;
  Builder& b = n.b;
  const Affine from = input_affine(n, 0);
  const Affine to = output_affine(n);
  unsigned_steps(n);
  if (from.dtype == DType::int16) {
    return n.set_output(tabulated(n, [&](float x) { return x > 0 ? 1 / std::sqrt(x) : 32767 * to.narrow_scale(); }));
  }
  const FixedPoint factor = fixed_point(1.0 / (std::sqrt(from.scale) * to.scale));
  n.set_output(through_table(b, n.input(0), [&](Var stored) {
    const Var x = centered(b, stored, from);
    const Factor root = Fractions(b, 32).inverse_root(x);
    const Var fine = rescale(b, b.scalar(DType::int32, 1), root.multiplier, b.subtract(root.shift, bits));
    const Var steps = rescale(b, fine, factor.multiplier, std::min<std::int64_t>(factor.shift + bits, 62));
    return stored_form(b, b.select(b.equal(x, 0), 255, steps), to);
  }));
}

void cast(NodeLowering& n) {
  n.ignore({"in_data_type", "out_data_type"});
  if (n.stated_output_type().dtype == DType::unknown)
    n.refuse_value("the type", n.model[n.model[n.output_value()].type_name]);
  n.set_output(as_stated(n, n.input(0)));
}

void bucketize(NodeLowering& n) {
  Builder& b = n.b;
  const std::vector<double> bounds = n.reals("boundaries");
  const Var ascending = b.constant(Tensor::of_reals(DType::float64, {std::ssize(bounds)}, bounds));
  n.set_output(as_stated(
      n, b.emit(prim::SearchSorted{.counts_equal = true}, {ascending, b.convert(n.input(0), DType::float64)})));
}

void quantize_input(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  if (!is_real(b.dtype(x))) {
    const double factor = input_affine(n, 0).scale / output_affine(n).scale;
    const auto requantize = [&](Var stored) {
      return stored_form(b, rescale(b, centered(b, stored, input_affine(n, 0)), factor), output_affine(n));
    };
    return n.set_output(bits_of(b.dtype(x)) == 8 ? through_table(b, x, requantize) : requantize(x));
  }
  const ValueId id = n.output_value();
  const Value& result = n.model[id];
  const std::int64_t rank = result.quantization.scales.count > 1 ? b.rank(x) : 0;
  const Var scales = scales_of(n, id, result.quantization.axis, rank);
  n.set_output(
      quantize(b, x, scales, zero_points_of(n, id, result.quantization.axis, rank), result.dtype, Rounding::half_away));
}

// The range moves so that zero is one of its steps.
void fake_quantize(NodeLowering& n) {
  Builder& b = n.b;
  const std::int64_t bits = n.integer("num_bits");
  if (bits < 1 || bits > 16) n.refuse_value("num_bits", concat(bits));
  if (n.boolean("narrow_range")) n.refuse_value("narrow_range", "true");
  const auto last = static_cast<float>((1 << bits) - 1);
  const auto low = static_cast<float>(n.real("min"));
  const float scale = (static_cast<float>(n.real("max")) - low) / last;
  const float zero = std::round(std::clamp(-low / scale, 0.0F, last));
  const float first = -zero * scale;
  const Var above = b.subtract(b.clamp(n.input(0), first, (last - zero) * scale), first);
  n.set_output(b.add(b.multiply(b.round(b.multiply(above, 1 / scale), Rounding::half_away), scale), first));
}

constexpr auto unary_operators = std::to_array<Rule>({
    {"ABS", absolute},
    {"BUCKETIZE", bucketize},
    {"CAST", cast},
    {"CEIL", rounded<Rounding::ceil>},
    {"COS", plain_unary<UnaryOp::cos>},
    // A sparse constant is read in full.
    {"DENSIFY", [](NodeLowering& n) { n.set_output(n.input(0)); }},
    {"DEQUANTIZE", [](NodeLowering& n) { n.set_output(real_input(n, 0)); }},
    {"EXP", exponential},
    {"FAKE_QUANT", fake_quantize},
    {"FLOOR", rounded<Rounding::floor>},
    {"LOG", logarithm},
    {"LOGICAL_NOT", plain_unary<UnaryOp::logical_not>},
    {"NEG", plain_unary<UnaryOp::negate>},
    {"QUANTIZE", quantize_input},
    {"ROUND", rounded<Rounding::half_even>},
    {"RSQRT", inverse_square_root},
    {"SIGN", plain_unary<UnaryOp::sign>},
    {"SIN", plain_unary<UnaryOp::sin>},
    {"SQRT", square_root},
    {"SQUARE", [](NodeLowering& n) { n.set_output(n.b.multiply(plain_input(n, 0), n.input(0))); }},
});

}  // namespace

Rules unary_rules() { return unary_operators; }

}  // namespace tl::tflite
