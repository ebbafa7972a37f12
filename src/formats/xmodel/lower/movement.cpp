// Operators that reshape, select, join or reorder elements.
#include <array>
#include <optional>

#include "formats/xmodel/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::xmodel {
namespace {

Var pass_on(NodeLowering& n) { return n.input("input"); }

// The quantiser keeps sizes in floats, so that they can be stacked with its constants.
Var lower_shape(NodeLowering& n) {
  const DType stated = n.stated_output_type().dtype;
  return n.b.convert(n.b.shape_of(n.input("input")), stated == DType::unknown ? DType::float32 : stated);
}

Var lower_reshape(NodeLowering& n) {
  const prim::Integers written = n.integers("shape");
  const Var operand = n.optional_input("shape");
  const Var shape = operand ? n.b.convert(n.b.reshape(operand, {-1}), DType::int64) : n.b.list(written);
  return n.b.emit(prim::Reshape{.zero_copies = true}, {n.input("input"), shape});
}

Var lower_stack(NodeLowering& n) {
  Vars parts = n.inputs("input");
  // Sizes that were measured and sizes that were written need not have one type.
  for (Var& part : parts) part = n.b.convert(part, n.b.dtype(parts.front()));
  return stack(n.b, parts, n.integer("axis"));
}

Var lower_strided_slice(NodeLowering& n) {
  const auto mask = [&](std::string_view name) { return static_cast<std::uint32_t>(n.integer(name, 0)); };
  const prim::Integers strides = n.integers("strides");
  const Var sliced = strided_slice(
      n.b, n.input("input"), n.b.list(n.integers("begin")), n.b.list(n.integers("end")),
      strides.empty() ? Var{} : n.b.list(strides),
      {mask("begin_mask"), mask("end_mask"), mask("ellipsis_mask"), mask("new_axis_mask"), mask("shrink_axis_mask")});
  return n.b.rank(sliced) == 0 ? n.b.reshape(sliced, {1}) : sliced;
}

double fill_value(NodeLowering& n, const prim::Integers& paddings) {
  const std::vector<double> values = n.reals("constant_values");
  if (values.size() <= 1) return values.empty() ? 0 : values.front();
  if (values.size() != paddings.size())
    fail_invalid("it has ", values.size(), " constant_values for ", paddings.size(), " paddings");
  std::optional<double> value;
  for (std::size_t side = 0; side < paddings.size(); ++side) {
    if (paddings[side] == 0) continue;
    if (value && *value != values[side]) fail_unsupported("its sides have different constant_values");
    value = values[side];
  }
  return value.value_or(0);
}

Var lower_pad(NodeLowering& n) {
  using prim::PadMode;
  const Var x = n.input("input");
  const prim::Integers paddings = n.integers("paddings", 2 * static_cast<std::size_t>(n.b.rank(x)));
  std::array<prim::Integers, 2> sides;
  for (std::size_t i = 0; i < paddings.size(); ++i) sides[i % 2].push_back(paddings[i]);
  const auto mode = n.choice<PadMode>(
      "mode", {{"CONSTANT", PadMode::constant}, {"REFLECT", PadMode::reflect}, {"SYMMETRIC", PadMode::symmetric}});
  n.ignore({"constant_values"});
  return n.b.pad(x, sides[0], sides[1], mode,
                 mode == PadMode::constant ? n.b.scalar_like(x, fill_value(n, paddings)) : Var{});
}

Var lower_pixel_shuffle(NodeLowering& n) {
  const auto rearrange = n.boolean("upscale") ? depth_to_space : space_to_depth;
  return rearrange(n.b, n.input("input"), n.integer("scale"), BlockOrder::depth_first);
}

constexpr auto movement_operators = std::to_array<Rule>({
    {"identity", pass_on},
    {"shape", lower_shape},
    {"reshape", lower_reshape},
    {"stack", lower_stack},
    {"strided_slice", lower_strided_slice},
    {"pad", lower_pad},
    {"pixel-shuffle", lower_pixel_shuffle},
    {"squeeze", [](NodeLowering& n) { return squeeze(n.b, n.input("input"), n.integers("axis")); }},
    {"flatten",
     [](NodeLowering& n) { return flatten(n.b, n.input("input"), n.integer("start_axis"), n.integer("end_axis")); }},
    {"transpose", [](NodeLowering& n) { return n.b.transpose(n.input("input"), n.integers("order")); }},
    {"concat", [](NodeLowering& n) { return n.b.concat(n.inputs("input"), n.integer("axis")); }},
});

}  // namespace

std::span<const Rule> movement_rules() { return movement_operators; }

}  // namespace tl::xmodel
