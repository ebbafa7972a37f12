#include "formats/onnx/lower/operands.h"

#include <algorithm>

#include "formats/onnx/element_types.h"
#include "formats/onnx/operator_sets.h"

namespace tl::onnx {

std::int64_t opset_of(const NodeLowering& n) {
  return standard_opset(n.version()).value_or(std::numeric_limits<std::int64_t>::max());
}

DType type_attribute(NodeLowering& n, std::string_view name, DType fallback) {
  const Literal* value = n.find(name);
  if (value == nullptr || value->text == "UNDEFINED") {
    if (fallback == DType::unknown) throw NotKnown(concat("the type for ", name, " is not known"));
    return fallback;
  }
  const DType dtype =
      value->kind == Literal::Kind::integer ? element_type(value->integer) : element_type_named(value->text);
  if (dtype == DType::unknown) n.refuse_value(name, literal_text(*value));
  return dtype;
}

prim::Integers list_operand(NodeLowering& n, std::string_view attribute, std::size_t input) {
  const Var given = n.optional_input(input);
  return given ? n.b.integers(given) : n.integers(attribute);
}

Var scalar_of(Builder& b, Var x) { return b.reshape(x, prim::Integers{}); }

Var widened(Builder& b, Var x) {
  return x && is_real(b.dtype(x)) && bits_of(b.dtype(x)) < 32 ? b.convert(x, DType::float32) : x;
}

Var size_of(Builder& b, Var x, std::int64_t axis) { return scalar_of(b, b.sizes_of(x, {axis})); }

Var repeated_along(Builder& b, Var x, std::int64_t axis, Var length, std::int64_t count) {
  if (count < 1) fail_invalid("a slice cannot be repeated ", count, " times");
  return count == 1 ? x : b.gather(x, b.divide(b.iota(length), count), axis);
}

prim::Window window_of(NodeLowering& n) {
  using enum prim::Padding;
  prim::Window window{.strides = n.integers("strides"), .dilations = n.integers("dilations")};
  const prim::Integers pads = n.integers("pads");
  if (pads.size() % 2 != 0) fail_invalid("it has ", counted(pads.size(), "pad"), ", not two for each axis");
  const std::string mode = n.text("auto_pad", "");
  if (mode.empty() || mode == "NOTSET") {
    const auto middle = pads.begin() + std::ssize(pads) / 2;
    window.pads_before.assign(pads.begin(), middle);
    window.pads_after.assign(middle, pads.end());
  } else {
    window.padding = n.choice<prim::Padding>(
        "auto_pad", {{"VALID", stated}, {"SAME_UPPER", same_upper}, {"SAME_LOWER", same_lower}});
  }
  return window;
}

prim::Pool pool_of(NodeLowering& n, prim::PoolOp op) {
  prim::Pool pool{.op = op, .kernel = n.integers("kernel_shape"), .window = window_of(n)};
  if (n.boolean("ceil_mode", false)) pool.window.rounding = prim::WindowRounding::ceil_inside;
  if (op != prim::PoolOp::average || !n.boolean("count_include_pad", false)) return pool;
  // The specification is silent on the cells that rounding up adds. PyTorch and onnxruntime never count them; ONNX's
  // own tests do for a dilated window without pads, which PyTorch cannot export.
  const bool is_dilated = std::ranges::any_of(pool.window.dilations, [](std::int64_t step) { return step != 1; });
  pool.divisor = is_dilated && !n.has("pads") ? prim::PoolDivisor::kernel : prim::PoolDivisor::padded;
  return pool;
}

Var convolved(NodeLowering& n, Var x, Var weights, const Vars& others) {
  Builder& b = n.b;
  const prim::Integers kernel = n.integers("kernel_shape");
  const Shape dims = b.dims(weights);
  if (!kernel.empty() && (dims.size() < 2 || !are_compatible(kernel, Dims(dims).subspan(2)))) {
    fail_invalid("its kernel_shape is ", shape_text(kernel), ", but its weights are ", shape_text(dims));
  }
  Vars operands{b.to_channels_last(x), b.to_channels_last(weights)};
  operands.append_range(others);
  return b.to_channels_first(b.emit(prim::Conv{.window = window_of(n), .groups = n.integer("group")}, operands));
}

}  // namespace tl::onnx
