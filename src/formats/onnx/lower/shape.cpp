// Operators that make tensors, or reshape, cut and join them.
#include <algorithm>

#include "formats/onnx/attributes.h"
#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using prim::Integers;

// Only in a function, where the value may be an attribute of the call: any other Constant is a constant of the Model.
void constant(NodeLowering& n) {
  Builder& b = n.b;
  const auto shape_for = [&](std::string_view list, std::size_t count) {
    return n.has(list) ? Shape{static_cast<std::int64_t>(count)} : Shape{};
  };
  if (const Literal* value = n.find("value")) return n.set_output(b.constant(tensor_of(*value)));
  if (n.has("value_int") || n.has("value_ints")) {
    const Integers values = n.integers(n.has("value_ints") ? "value_ints" : "value_int");
    return n.set_output(b.constant(Tensor::of_integers(DType::int64, shape_for("value_ints", values.size()), values)));
  }
  if (!n.has("value_float") && !n.has("value_floats")) fail_unsupported("this Constant has no numeric value");
  const std::vector<double> values = n.reals(n.has("value_floats") ? "value_floats" : "value_float");
  n.set_output(b.constant(Tensor::of_reals(DType::float32, shape_for("value_floats", values.size()), values)));
}

void constant_of_shape(NodeLowering& n) {
  const Literal* stated = n.find("value");
  Tensor value = stated != nullptr ? tensor_of(*stated) : Tensor(DType::float32, {});
  value.reshape({});
  n.set_output(n.b.broadcast(n.b.constant(std::move(value)), n.input(0)));
}

void range(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"stash_type"});
  const Var steps = b.emit(prim::Range{}, {widened(b, n.input(0)), widened(b, n.input(1)), widened(b, n.input(2))});
  n.set_output(b.convert(steps, b.dtype(n.input(0))));
}

// column - row, for the last two axes.
Var diagonals_of(Builder& b, Var x) {
  return b.subtract(b.iota(size_of(b, x, -1)), unsqueeze(b, b.iota(size_of(b, x, -2)), {1}));
}

void eye_like(NodeLowering& n) {
  Builder& b = n.b;
  const Var is_on = b.equal(diagonals_of(b, n.input(0)), b.index(n.integer("k")));
  n.set_output(b.convert(is_on, type_attribute(n, "dtype", b.dtype(n.input(0)))));
}

void triangle(NodeLowering& n) {
  Builder& b = n.b;
  const Var edge = n.optional_input(1) ? scalar_of(b, b.list(n.input(1))) : b.index(0);
  const Var diagonals = diagonals_of(b, n.input(0));
  n.set_output(
      b.select(n.boolean("upper") ? b.less_equal(edge, diagonals) : b.less_equal(diagonals, edge), n.input(0), 0));
}

void shape(NodeLowering& n) {
  const Var sizes = n.b.shape_of(n.input(0));
  const std::int64_t start = n.integer("start", 0);
  n.set_output(start == 0 && !n.has("end") ? sizes : n.b.slice(sizes, 0, start, n.integer("end", slice_end)));
}

void reshape(NodeLowering& n) {
  const Var sizes = opset_of(n) < 5 ? n.b.list(n.integers("shape")) : n.input(1);
  n.set_output(n.b.emit(prim::Reshape{.zero_copies = !n.boolean("allowzero", false)}, {n.input(0), sizes}));
}

void transpose(NodeLowering& n) {
  Integers order = n.integers("perm");
  if (order.empty()) {
    order = axes_between(0, n.b.rank(n.input(0)));
    std::ranges::reverse(order);
  }
  n.set_output(n.b.transpose(n.input(0), std::move(order)));
}

// Exporters join lists of sizes with empty tensors of rank 1, whatever the rank of the rest.
void concatenate(NodeLowering& n) {
  Vars parts = n.inputs();
  const auto is_empty = [&](Var part) { return n.b.type(part).shape == Shape{0}; };
  if (!std::ranges::all_of(parts, is_empty)) std::erase_if(parts, is_empty);
  n.set_output(n.b.concat(std::move(parts), n.integer("axis", 1)));
}

// Without sizes, the parts are as large as they must be, and the last takes what is left.
void split(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const std::int64_t axis = n.integer("axis", 0);
  const auto count = static_cast<std::int64_t>(n.output_count());
  if (const Var given = n.optional_input(1); given && !b.known_tensor(given))
    return n.set_outputs(split_by_list(b, x, axis, given, n.output_count()));
  const Integers sizes = list_operand(n, "split", 1);
  const std::int64_t stated = sizes.empty() ? n.integer("num_outputs", count) : std::ssize(sizes);
  if (count == 0 || stated != count)
    fail_invalid("it makes ", stated, " parts for ", counted(n.output_count(), "output"));
  if (!sizes.empty()) return n.set_outputs(split_sizes(b, x, axis, sizes));
  const Var part = b.divide(b.add(b.sizes_of(x, {axis}), count - 1), count);
  for (std::int64_t i = 0; i < count; ++i) {
    n.set_output(static_cast<std::size_t>(i), b.slice(x, {axis}, b.multiply(part, i), b.multiply(part, i + 1), {1}));
  }
}

void slice(NodeLowering& n) {
  Builder& b = n.b;
  const bool has_inputs = opset_of(n) >= 10;
  Var starts = has_inputs ? b.list(n.input(1)) : b.list(n.integers("starts"));
  const Var ends = has_inputs ? b.list(n.input(2)) : b.list(n.integers("ends"));
  Integers axes = list_operand(n, "axes", 3);
  if (axes.empty()) axes = axes_between(0, std::min(b.dim(starts, 0), b.rank(n.input(0))));
  const Var steps = n.optional_input(4) ? n.input(4) : b.list(Integers(axes.size(), 1));
  // Backwards, a start before the first element is that element.
  if (!b.known_tensor(steps) || std::ranges::any_of(b.integers(steps), [](std::int64_t step) { return step < 0; }))
    starts = b.maximum(starts, b.subtract(0, b.sizes_of(n.input(0), axes)));
  n.set_output(b.slice(n.input(0), axes, starts, ends, steps));
}

Integers axes_or_all(Builder& b, Var x, Integers axes) {
  for (std::int64_t& axis : axes) axis = b.axis(x, axis);
  return axes.empty() ? axes_between(0, b.rank(x)) : axes;
}

// A list about some axes, as one about all of x's, with zeros for the others.
Var for_every_axis(Builder& b, Var x, const Integers& axes, Var list) {
  Integers places(static_cast<std::size_t>(b.rank(x)), std::ssize(axes));
  for (std::int64_t i = 0; i < std::ssize(axes); ++i)
    places[static_cast<std::size_t>(axes[static_cast<std::size_t>(i)])] = i;
  return b.gather(b.join_lists({list, {0}}), b.list(places), 0);
}

Var wrapped(Builder& b, Var x, const Integers& axes, Var before, Var after) {
  for (std::int64_t i = 0; i < std::ssize(axes); ++i) {
    const std::int64_t axis = axes[static_cast<std::size_t>(i)];
    const Var size = size_of(b, x, axis);
    const Var first = b.subtract(0, b.gather(before, b.index(i), 0));
    const Var places = b.emit(prim::Range{}, {first, b.add(size, b.gather(after, b.index(i), 0)), b.index(1)});
    x = b.gather(x, b.binary(prim::BinaryOp::floor_remainder, places, size), axis);
  }
  return x;
}

void pad(NodeLowering& n) {
  using enum prim::PadMode;
  Builder& b = n.b;
  Var x = n.input(0);
  const bool has_inputs = opset_of(n) >= 11;
  const Var pads = has_inputs ? b.list(n.input(1)) : b.list(n.integers("pads"));
  const Integers axes = axes_or_all(b, x, list_operand(n, "axes", 3));
  const std::int64_t count = std::ssize(axes);
  if (!are_compatible(b.dims(pads), Shape{2 * count}))
    fail_invalid("it has ", b.dim(pads, 0), " pads for ", count, " axes");
  Var before = b.slice(pads, 0, 0, count);
  Var after = b.slice(pads, 0, count, 2 * count);
  // What a negative pad crops is not there to be repeated.
  const std::optional<Tensor> known = b.known_tensor(pads);
  if (n.text("mode") != "constant" && !(known && is_static(known->to_integers()))) {
    x = b.pad(x, for_every_axis(b, x, axes, b.minimum(before, 0)), for_every_axis(b, x, axes, b.minimum(after, 0)));
    before = b.maximum(before, 0);
    after = b.maximum(after, 0);
  }
  if (n.text("mode") == "wrap") return n.set_output(wrapped(b, x, axes, before, after));
  Var value = has_inputs ? n.optional_input(2) : b.scalar_like(x, n.real("value"));
  if (value && b.type(value).shape == Shape{0}) value = {};
  const auto mode =
      n.choice<prim::PadMode>("mode", {{"constant", prim::PadMode::constant}, {"edge", edge}, {"reflect", reflect}});
  n.set_output(b.pad(x, for_every_axis(b, x, axes, before), for_every_axis(b, x, axes, after), mode, value));
}

// An odd cell is added or dropped at the end.
void center_crop_pad(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const Integers axes = axes_or_all(b, x, n.integers("axes"));
  const Var growth = for_every_axis(b, x, axes, b.subtract(b.list(n.input(1)), b.sizes_of(x, axes)));
  const Var before = b.divide(growth, 2);
  n.set_output(b.pad(x, before, b.subtract(growth, before)));
}

template <Var (*rearrange)(Builder&, Var, std::int64_t, BlockOrder)>
void move_blocks(NodeLowering& n) {
  const auto order =
      n.choice<BlockOrder>("mode", {{"DCR", BlockOrder::blocks_first}, {"CRD", BlockOrder::depth_first}}, "DCR");
  n.set_output(n.b.to_channels_first(rearrange(n.b, n.b.to_channels_last(n.input(0)), n.integer("blocksize"), order)));
}

constexpr auto shape_operators = std::to_array<Rule>({
    {"CenterCropPad", center_crop_pad},
    {"Concat", concatenate},
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"DepthToSpace", move_blocks<depth_to_space>},
    {"Expand", [](NodeLowering& n) { n.set_output(n.b.broadcast(n.input(0), n.input(1))); }},
    {"EyeLike", eye_like},
    {"Flatten", [](NodeLowering& n) { n.set_output(flatten_to_matrix(n.b, n.input(0), n.integer("axis"))); }},
    {"Pad", pad},
    {"Range", range},
    {"Reshape", reshape},
    {"Shape", shape},
    {"Size",
     [](NodeLowering& n) { n.set_output(n.b.reduce(prim::ReduceOp::product, n.b.shape_of(n.input(0)), {0}, false)); }},
    {"Slice", slice},
    {"SpaceToDepth", move_blocks<space_to_depth>},
    {"Split", split},
    {"Squeeze", [](NodeLowering& n) { n.set_output(squeeze(n.b, n.input(0), list_operand(n, "axes", 1))); }},
    {"Tile", [](NodeLowering& n) { n.set_output(n.b.emit(prim::Tile{}, {n.input(0), n.input(1)})); }},
    {"Transpose", transpose},
    {"Trilu", triangle},
    {"Unsqueeze", [](NodeLowering& n) { n.set_output(unsqueeze(n.b, n.input(0), list_operand(n, "axes", 1))); }},
});

}  // namespace

Rules shape_rules() { return shape_operators; }

}  // namespace tl::onnx
