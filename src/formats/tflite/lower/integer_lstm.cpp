// The LSTM of int8 inputs and weights. Its cell is int16; its gates are fractions of 16 bits.
// Unlike the other kernels, it computes its factors in float.
#include <algorithm>
#include <cmath>

#include "formats/tflite/decode.h"
#include "formats/tflite/lower/fractions.h"
#include "formats/tflite/lower/lstm.h"
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/products.h"

namespace tl::tflite {
namespace {

// The whole bits of what goes into a gate's activation.
constexpr int gate_bits = 3;
constexpr std::size_t hidden_intermediate = 4;

// One for each gate before its normalisation, and one for the output before its projection.
std::vector<Affine> intermediates_of(const NodeLowering& n) {
  const Attributes annotations = n.model[n.node.annotations];
  const Literal* listed = find_attribute(annotations, intermediates_annotation);
  if (listed == nullptr || listed->items.size() != hidden_intermediate + 1 || input_affine(n, 0).dtype != DType::int8) {
    fail_unsupported("of the quantised LSTMs, only that with int8 inputs and 16-bit gates is supported");
  }
  std::vector<Affine> forms;
  for (const Literal& item : listed->items) {
    const Literal* scale = find_attribute(item.fields, "scale");
    forms.push_back(scale == nullptr
                        ? Affine{.scale = 0}
                        : Affine{DType::int8, scale->real, find_attribute(item.fields, "zero_point")->integer});
  }
  return forms;
}

class IntegerLstm final : public LstmArithmetic {
 public:
  explicit IntegerLstm(NodeLowering& n)
      : n_(n),
        b_(n.b),
        intermediates_(intermediates_of(n)),
        cell_exponent_(static_cast<int>(std::lround(std::log2(scale_of(places_.cell_state()))))) {
    const int cell_bits = 15 + cell_exponent_;
    if (cell_bits < 0 || cell_bits > 6) fail_invalid("its cell has the scale ", scale_of(places_.cell_state()));
    const Fractions fractions(b_, 16);
    logistic_ = table_of(b_, DType::int16, [&](Var x) { return fractions.logistic(x, gate_bits); });
    gate_tanh_ = table_of(b_, DType::int16, [&](Var x) { return fractions.tanh(x, gate_bits); });
    cell_tanh_ = cell_bits == gate_bits
                     ? gate_tanh_
                     : table_of(b_, DType::int16, [&](Var x) { return fractions.tanh(x, cell_bits); });
  }

  Var from_input(Gate gate, const Direction& direction) const override {
    const Var bias = places_.has_normalization(n_) ? Var{} : n_.input(places_.bias(gate));
    return saturated(product(direction.x, input_affine(n_, 0), places_.weights(gate), bias, gate_scale(gate)));
  }

  Var gate_value(Gate gate, Var from_input, Var output, Var cell) const override {
    const Affine form = input_affine(n_, places_.output_state);
    Var sums =
        saturated(b_.add(from_input, product(output, form, places_.recurrent_weights(gate), {}, gate_scale(gate))));
    if (places_.has_peephole(n_, gate)) {
      const std::size_t weights = places_.peephole(gate);
      const auto factor = static_cast<float>(std::ldexp(double{scale_of(weights)}, cell_exponent_) / gate_scale(gate));
      sums = saturated(
          b_.add(sums, rescale(b_, b_.multiply(as_int32(b_, cell), as_int32(b_, n_.input(weights))), factor)));
    }
    if (places_.has_normalization(n_)) sums = normalized(gate, sums);
    return b_.gather(gate == cell_gate ? gate_tanh_ : logistic_, sums, 0);
  }

  Var next_cell(Var cell, Var input, Var forget, Var candidate) const override {
    const Var kept = rounding_shift(b_, b_.multiply(forget, as_int32(b_, cell)), 15);
    const Var added =
        rounding_shift(b_, b_.multiply(input ? input : b_.subtract(32767, forget), candidate), 30 + cell_exponent_);
    return clipped(b_.add(kept, added), "cell_clip", input_affine(n_, places_.cell_state()));
  }

  Var next_output(Var cell, Var gate) const override {
    n_.ignore({"proj_clip"});
    const bool projects = static_cast<bool>(present_input(n_, places_.projection()));
    Affine form = intermediates_[hidden_intermediate];
    // LiteRT stores what it projects around the negated zero point, so the value saturates elsewhere than its range
    // says.
    if (projects) form.zero_point = -form.zero_point;
    const Var exact = b_.multiply(gate, b_.gather(cell_tanh_, cell, 0));
    const Var hidden = stored_form(b_, rescale(b_, exact, static_cast<float>(std::ldexp(1.0, -30) / form.scale)), form);
    if (!projects) return hidden;
    const Affine result = input_affine(n_, places_.output_state);
    const Var steps = product(hidden, form, places_.projection(), present_input(n_, places_.projection_bias()),
                              result.narrow_scale());
    return clipped(b_.add(steps, result.zero_point), "proj_clip", output_affine(n_));
  }

 private:
  float scale_of(std::size_t input) const { return input_affine(n_, input).narrow_scale(); }
  float gate_scale(Gate gate) const {
    return places_.has_normalization(n_) ? intermediates_[gate].narrow_scale() : std::ldexp(1.0F, gate_bits - 15);
  }
  Var saturated(Var x) const { return b_.clamp(x, -32768, 32767); }

  Var product(Var x, const Affine& form, std::size_t weights, Var bias, float result_scale) const {
    const Var zero_point = b_.scalar(DType::int32, static_cast<double>(form.zero_point));
    return rescale(b_, dense_product(b_, {x, n_.input(weights), bias, zero_point}),
                   scale_of(weights) * form.narrow_scale() / result_scale);
  }

  // The bound is on the stored numbers.
  Var clipped(Var x, std::string_view attribute, const Affine& form) const {
    const auto highest = static_cast<double>(highest_of(form.dtype));
    const double bound =
        std::min<double>(std::trunc(static_cast<float>(n_.real(attribute)) / form.narrow_scale()), highest);
    return b_.convert(bound > 0 ? b_.clamp(x, -bound, bound) : b_.clamp(x, -highest - 1, highest), form.dtype);
  }

  // The mean has ten more bits than the values.
  Var normalized(Gate gate, Var sums) const {
    const std::size_t weights = places_.normalization(gate);
    const std::int64_t count = std::max<std::int64_t>(b_.dim(sums, -1), 1);
    const Var x = b_.convert(sums, DType::int64);
    const auto total = [&](Var terms) { return b_.reduce(prim::ReduceOp::sum, terms, {-1}, true); };
    const Var mean = b_.divide(b_.multiply(total(x), 1024), count);
    const Var spread = b_.subtract(b_.multiply(total(b_.multiply(x, x)), (1 << 20) / count), b_.multiply(mean, mean));
    const Var variance = as_int32(b_, b_.divide(spread, 1 << 20));
    const float least = std::max(1.0F, std::trunc(10000 * scale_of(weights)));
    const auto [multiplier, shift] = Fractions(b_, 32).inverse_root(b_.select(b_.less(variance, 1), least, variance));
    const Var standard = rescale(b_, as_int32(b_, b_.subtract(b_.multiply(x, 1024), mean)), multiplier, shift);
    const Var scaled = b_.add(b_.multiply(standard, as_int32(b_, n_.input(weights))), n_.input(places_.bias(gate)));
    return saturated(rescale(b_, rounding_shift(b_, scaled, 10), std::ldexp(scale_of(weights), 15 - gate_bits)));
  }

  NodeLowering& n_;
  Builder& b_;
  LstmPlaces places_;
  std::vector<Affine> intermediates_;
  int cell_exponent_;
  Var logistic_;
  Var gate_tanh_;
  Var cell_tanh_;
};

}  // namespace

Var run_integer_lstm(NodeLowering& n, const Direction& direction) {
  n.choice<bool>("fused_activation_function", {{"TANH", true}});
  n.ignore({"asymmetric_quantize_inputs"});
  return run_lstm(n, {}, direction, IntegerLstm(n));
}

}  // namespace tl::tflite
