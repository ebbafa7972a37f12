#include "formats/tflite/lower/operands.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/tflite/tensors.h"
#include "program/composite/arrange.h"
#include "program/composite/quantize.h"

namespace tl::tflite {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Affine affine_of(const Model& model, ValueId id) {
  const Value& value = model[id];
  const Quantization& quantization = value.quantization;
  if (quantization.scales.count != 1) {
    fail_invalid(model[value.id], " has ", counted(quantization.scales.count, "scale"), ", but needs one");
  }
  const Affine form{value.dtype, model[quantization.scales][0], model[quantization.zero_points][0]};
  if (!std::isfinite(form.scale) || form.scale <= 0) fail_invalid(model[value.id], " has the scale ", form.scale);
  if (form.zero_point < lowest_of(DType::int16) || form.zero_point > highest_of(DType::uint16)) {
    fail_invalid(model[value.id], " has the zero point ", form.zero_point);
  }
  return form;
}

Var spread(Builder& b, Tensor list, std::int64_t axis, std::int64_t rank) {
  if (list.size() > 1) return along_axis(b, b.constant(std::move(list)), axis, rank);
  list.reshape({});
  return b.constant(std::move(list));
}

// The blocks lie along the last axis. `pick` is applied to the tensor and to its parameters alike.
Var dequantize_blocks(NodeLowering& n, Var stored, const Attributes& fields, const std::function<Var(Var)>& pick) {
  Builder& b = n.b;
  const std::int64_t size = find_attribute(fields, "block_size")->integer;
  if (size <= 0 || b.dim(stored, -1) % size != 0) fail_invalid("blocks of ", size, " do not fit its weights");
  const auto in_blocks = [&](Var x, std::int64_t each) { return pick(b.reshape(x, {b.dim(stored, 0), -1, each})); };
  const auto parameter = [&](std::string_view name) {
    const Literal* index = find_attribute(fields, name);
    if (index == nullptr) return Var{};
    return b.convert(in_blocks(n.lowering.variable_of({static_cast<std::uint32_t>(index->integer)}), 1),
                     DType::float32);
  };
  const Var scales = parameter("scales");
  if (!scales) fail_invalid("its weights are in blocks that have no scales");
  return b.reshape(dequantize(b, in_blocks(stored, size), scales, parameter("zero_points")), b.shape_of(pick(stored)));
}

Var real_form(NodeLowering& n, std::size_t index, const std::function<Var(Var)>& pick) {
  Builder& b = n.b;
  const ValueId id = n.input_value(index);
  const Value& value = n.model[id];
  const Var stored = n.input(index);
  if (is_real(value.dtype)) return b.convert(pick(stored), DType::float32);
  const Attributes annotations = n.model[value.annotations];
  if (const Literal* blocks = find_attribute(annotations, blocks_annotation)) {
    return dequantize_blocks(n, stored, blocks->fields, pick);
  }
  if (find_attribute(annotations, other_quantization_annotation) != nullptr) {
    fail_unsupported(n.model[value.id], " is quantised along several axes, or in a custom way");
  }
  if (value.quantization.scales.empty()) fail_invalid(n.model[value.id], " has no scale");
  const std::int64_t axis = value.quantization.axis;
  const bool varies_by_row = value.quantization.scales.count > 1 && axis == 0;
  const auto picked = [&](Var parameter) { return varies_by_row ? pick(parameter) : parameter; };
  const std::int64_t rank = value.quantization.scales.count > 1 ? b.rank(stored) : 0;
  return dequantize(b, pick(stored), picked(scales_of(n, id, axis, rank)), picked(zero_points_of(n, id, axis, rank)));
}

Bounds stored_bounds(const Affine& form, std::optional<Bounds> bounds) {
  const Bounds reals = bounds.value_or(Bounds{-infinity, infinity});
  const auto stored = [&](double real) {
    const double number =
        static_cast<double>(form.zero_point) + std::round(static_cast<float>(real) / form.narrow_scale());
    return std::clamp(number, static_cast<double>(lowest_of(form.dtype)), static_cast<double>(highest_of(form.dtype)));
  };
  return {stored(reals.low), stored(reals.high)};
}

}  // namespace

bool is_quantized(const NodeLowering& n, std::size_t input) {
  const Value& value = n.model[n.input_value(input)];
  return !value.quantization.scales.empty() && bits_of(value.dtype) <= 16;
}

Affine input_affine(const NodeLowering& n, std::size_t index) { return affine_of(n.model, n.input_value(index)); }

Affine output_affine(const NodeLowering& n) { return affine_of(n.model, n.output_value()); }

Var plain_input(NodeLowering& n, std::size_t index) {
  if (is_quantized(n, index)) fail_unsupported(n.type(), " of quantised values is not supported");
  return n.input(index);
}

Var present_input(NodeLowering& n, std::size_t index) {
  const Var x = n.optional_input(index);
  return x && n.model[n.input_value(index)].is_constant && known_element_count(n.b.dims(x)) == 0 ? Var{} : x;
}

Var list_input(NodeLowering& n, std::size_t index) {
  return n.b.reshape(n.b.convert(n.input(index), DType::int64), {-1});
}

Var real_input(NodeLowering& n, std::size_t index) {
  return real_form(n, index, [](Var x) { return x; });
}

Var real_rows(NodeLowering& n, std::size_t index, Var rows) {
  return real_form(n, index, [&](Var x) { return n.b.gather(x, rows, 0); });
}

bool has_block_scales(const NodeLowering& n, std::size_t input) {
  return find_attribute(n.model[n.model[n.input_value(input)].annotations], blocks_annotation) != nullptr;
}

Var scales_of(NodeLowering& n, ValueId value, std::int64_t axis, std::int64_t rank) {
  const auto scales = n.model[n.model[value].quantization.scales];
  if (scales.empty()) fail_invalid(n.model[n.model[value].id], " has no scale");
  return spread(n.b, Tensor::of_reals(DType::float32, {std::ssize(scales)}, {scales.begin(), scales.end()}), axis,
                rank);
}

Var zero_points_of(NodeLowering& n, ValueId value, std::int64_t axis, std::int64_t rank) {
  const auto zeros = n.model[n.model[value].quantization.zero_points];
  return spread(n.b, Tensor::of_integers(DType::int32, {std::ssize(zeros)}, {zeros.begin(), zeros.end()}), axis, rank);
}

Var centered(Builder& b, Var stored, const Affine& form) {
  return form.zero_point == 0 ? as_int32(b, stored) : b.subtract(as_int32(b, stored), form.zero_point);
}

Var centered_input(NodeLowering& n, std::size_t index) { return centered(n.b, n.input(index), input_affine(n, index)); }

Var stored_form(Builder& b, Var steps, const Affine& form, std::optional<Bounds> bounds) {
  const auto [low, high] = stored_bounds(form, bounds);
  const auto zero_point = static_cast<double>(form.zero_point);
  return b.convert(b.add(b.clamp(steps, low - zero_point, high - zero_point), zero_point), form.dtype);
}

Var clamp_stored(Builder& b, Var stored, const Affine& form, std::optional<Bounds> bounds) {
  if (!bounds && b.dtype(stored) == form.dtype) return stored;
  const auto [low, high] = stored_bounds(form, bounds);
  return b.convert(b.clamp(stored, low, high), form.dtype);
}

FixedPoint in_16_bits(FixedPoint point) {
  return {std::min((point.multiplier + (1 << 15)) >> 16, highest_of(DType::int16)), point.shift - 16};
}

std::optional<Bounds> activation_bounds(NodeLowering& n) {
  return n.choice<std::optional<Bounds>>(
      "fused_activation_function",
      {{"NONE", std::nullopt}, {"RELU", Bounds{0, infinity}}, {"RELU6", Bounds{0, 6}}, {"RELU_N1_TO_1", Bounds{-1, 1}}},
      "NONE");
}

Var activate(NodeLowering& n, Var x) {
  const std::string name = n.text("fused_activation_function", "NONE");
  if (name == "RELU") return n.b.unary(prim::UnaryOp::relu, x);
  // Only these kernels know more than clamps; the others would leave a tanh out.
  if (name == "TANH" && n.node.category == Category::recurrent) return n.b.unary(prim::UnaryOp::tanh, x);
  const std::optional<Bounds> bounds = activation_bounds(n);
  return bounds ? n.b.clamp(x, bounds->low, bounds->high) : x;
}

Var table_of(Builder& b, DType dtype, const std::function<Var(Var)>& function) {
  if (!is_integer(dtype) || bits_of(dtype) > 16) fail_invalid("it has scales on ", name_of(dtype));
  return function(as_int32(b, b.convert(b.iota(b.index(std::int64_t{1} << bits_of(dtype))), dtype)));
}

}  // namespace tl::tflite
