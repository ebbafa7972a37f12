// Operators that reshape, cut, join and pad. They move the stored numbers, whatever those stand for.
#include <array>
#include "formats/tflite/lower/operands.h"
#include "formats/tflite/lower/rules.h"
#include "program/composite/arrange.h"
#include "program/composite/axes.h"

namespace tl::tflite {
namespace {

void reshape(NodeLowering& n) {
  Builder& b = n.b;
  prim::Integers stated = n.integers("new_shape");
  const Var shape = n.optional_input(1);
  if (shape && (!n.has("new_shape") || b.rank(shape) == 1))
    return n.set_output(b.reshape(n.input(0), list_input(n, 1)));
  // The first converters wrote a scalar's shape like this.
  if (stated == prim::Integers{0}) stated.clear();
  n.set_output(b.reshape(n.input(0), stated));
}

void shape(NodeLowering& n) {
  n.ignore({"out_type"});
  n.set_output(as_stated(n, n.b.shape_of(n.input(0))));
}

void broadcast_shapes(NodeLowering& n) {
  Builder& b = n.b;
  const std::int64_t rank = std::max(b.dim(n.input(0), 0), b.dim(n.input(1), 0));
  const auto extended = [&](Var x) {
    return b.pad(x, {rank - b.dim(x, 0)}, {0}, prim::PadMode::constant, b.scalar_like(x, 1));
  };
  const Var first = extended(n.input(0));
  n.set_output(b.select(b.equal(first, 1), extended(n.input(1)), first));
}

void transpose(NodeLowering& n) {
  prim::Integers order = n.b.integers(n.input(1));
  for (std::int64_t& axis : order) axis = n.b.axis(n.input(0), axis);
  n.set_output(n.b.transpose(n.input(0), order));
}

// The one operator of this family that may change a scale.
Var in_output_scale(NodeLowering& n, std::size_t index) {
  Builder& b = n.b;
  const bool has_scales = is_quantized(n, index) && n.model[n.output_value()].quantization.scales.count == 1;
  if (!has_scales || input_affine(n, index) == output_affine(n)) return n.input(index);
  const Affine from = input_affine(n, index);
  const float factor = from.narrow_scale() * (1 / output_affine(n).narrow_scale());
  return through_table(b, n.input(index), [&](Var x) {
    const Var exact =
        b.add(b.multiply(b.convert(x, DType::float32), factor), static_cast<float>(-from.zero_point) * factor);
    return stored_form(b, b.round(exact, prim::Rounding::half_away), output_affine(n));
  });
}

void concatenation(NodeLowering& n) {
  n.choice<bool>("fused_activation_function", {{"NONE", true}});
  Vars parts;
  for (std::size_t index = 0; index < n.input_count(); ++index) parts.push_back(in_output_scale(n, index));
  n.set_output(n.b.concat(parts, n.integer("axis")));
}

void pack(NodeLowering& n) {
  n.ignore({"values_count"});
  n.set_output(stack(n.b, n.inputs(), n.integer("axis")));
}

void unpack(NodeLowering& n) {
  Builder& b = n.b;
  n.ignore({"num"});
  const Var x = n.input(0);
  const std::int64_t axis = b.axis(x, n.integer("axis"));
  const std::int64_t size = b.dims(x)[static_cast<std::size_t>(axis)];
  if (size != unknown_dim && std::cmp_not_equal(size, n.output_count())) {
    fail_invalid("it has ", counted(n.output_count(), "output"), " for an axis of ", size);
  }
  for (std::uint32_t i = 0; i < n.output_count(); ++i) n.set_output(i, b.gather(x, b.index(i), axis));
}

void split(NodeLowering& n) {
  n.ignore({"num_splits"});
  n.set_outputs(split_evenly(n.b, n.input(1), n.b.integer(n.input(0)), n.node.outputs.count));
}

void split_by_sizes(NodeLowering& n) {
  n.ignore({"num_splits"});
  n.set_outputs(split_by_list(n.b, n.input(0), n.b.integer(n.input(2)), n.input(1), n.output_count()));
}

void slice(NodeLowering& n) {
  Builder& b = n.b;
  const Var starts = list_input(n, 1);
  const Var sizes = list_input(n, 2);
  const prim::Integers axes = axes_between(0, b.dim(starts, 0));
  const Var ends = b.select(b.less(sizes, 0), b.index(slice_end), b.add(starts, sizes));
  n.set_output(b.slice(n.input(0), axes, starts, ends, prim::Integers(axes.size(), 1)));
}

void slice_with_strides(NodeLowering& n) {
  const auto mask = [&](std::string_view name) { return static_cast<std::uint32_t>(n.integer(name)); };
  const Var begin = list_input(n, 1);
  const Var end = n.boolean("offset") ? n.b.add(begin, list_input(n, 2)) : list_input(n, 2);
  n.set_output(strided_slice(
      n.b, n.input(0), begin, end, list_input(n, 3),
      {mask("begin_mask"), mask("end_mask"), mask("ellipsis_mask"), mask("new_axis_mask"), mask("shrink_axis_mask")}));
}

void update_slice(NodeLowering& n) {
  Builder& b = n.b;
  const Var update = n.input(1);
  const Var room = b.subtract(b.shape_of(n.input(0)), b.shape_of(update));
  b.require(b.less_equal(0, room), "the update is larger than the tensor", ErrorKind::invalid);
  const Var before = b.minimum(b.maximum(list_input(n, 2), 0), room);
  const auto placed = [&](Var x) { return b.pad(x, before, b.subtract(room, before)); };
  n.set_output(b.select(placed(b.full(DType::boolean, b.shape_of(update), 1)), placed(update), n.input(0)));
}

// One side of an input that has a row of (before, after) for each axis.
Var side_of(NodeLowering& n, std::size_t index, std::int64_t side) {
  return n.b.slice(list_input(n, index), 0, side, slice_end, 2);
}

// What stands for 0.
Var stored_zero(NodeLowering& n) {
  return is_quantized(n, 0) ? n.b.scalar_like(n.input(0), static_cast<double>(input_affine(n, 0).zero_point)) : Var{};
}

void pad(NodeLowering& n) {
  const Var value = n.optional_input(2);
  n.set_output(
      n.b.pad(n.input(0), side_of(n, 1, 0), side_of(n, 1, 1), prim::PadMode::constant, value ? value : stored_zero(n)));
}

void mirror_pad(NodeLowering& n) {
  const auto mode =
      n.choice<prim::PadMode>("mode", {{"REFLECT", prim::PadMode::reflect}, {"SYMMETRIC", prim::PadMode::symmetric}});
  n.set_output(n.b.pad(n.input(0), side_of(n, 1, 0), side_of(n, 1, 1), mode));
}

// Each element is followed by its gap on a new axis, which is then merged into its own.
void dilate(NodeLowering& n) {
  Builder& b = n.b;
  Var x = n.input(0);
  std::int64_t axis = 0;
  for (const std::int64_t dilation : b.integers(n.input(1))) {
    if (dilation < 1) fail_invalid("it has a dilation of ", dilation);
    const prim::Integers none(static_cast<std::size_t>(b.rank(x) + 1));
    prim::Integers gaps = none;
    gaps[static_cast<std::size_t>(b.axis(x, axis) + 1)] = dilation - 1;
    x = flatten(b, b.pad(unsqueeze(b, x, {axis + 1}), none, gaps, prim::PadMode::constant, n.input(2)), axis, axis + 1);
    x = b.slice(x, axis++, 0, dilation > 1 ? 1 - dilation : slice_end);
  }
  n.set_output(x);
}

void to_batch(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Integers blocks = b.integers(n.input(1));
  const prim::Integers none(blocks.size());
  const prim::Integers after_blocks(
      static_cast<std::size_t>(std::max<std::int64_t>(b.rank(n.input(0)) - 1 - std::ssize(blocks), 0)));
  const auto pads = [&](std::int64_t side) { return b.join_lists({{0}, side_of(n, 2, side), after_blocks}); };
  n.set_output(space_to_batch(b, b.pad(n.input(0), pads(0), pads(1), prim::PadMode::constant, stored_zero(n)), blocks,
                              none, none));
}

void from_batch(NodeLowering& n) {
  Builder& b = n.b;
  n.set_output(batch_to_space(b, n.input(0), b.integers(n.input(1)), b.integers(side_of(n, 2, 0)),
                              b.integers(side_of(n, 2, 1))));
}

template <Var (*move)(Builder&, Var, std::int64_t, BlockOrder)>
void in_blocks(NodeLowering& n) {
  n.set_output(move(n.b, n.input(0), n.integer("block_size"), BlockOrder::blocks_first));
}

void reverse_sequences(NodeLowering& n) {
  n.set_output(reverse_sequence(n.b, n.input(0), n.input(1), n.integer("batch_dim"), n.integer("seq_dim")));
}

constexpr auto movement_operators = std::to_array<Rule>({
    {"BATCH_TO_SPACE_ND", from_batch},
    {"BROADCAST_ARGS", broadcast_shapes},
    {"BROADCAST_TO", [](NodeLowering& n) { n.set_output(n.b.broadcast(n.input(0), list_input(n, 1))); }},
    {"CONCATENATION", concatenation},
    {"DEPTH_TO_SPACE", in_blocks<depth_to_space>},
    {"DILATE", dilate},
    {"DYNAMIC_UPDATE_SLICE", update_slice},
    {"EXPAND_DIMS", [](NodeLowering& n) { n.set_output(unsqueeze(n.b, n.input(0), {n.b.integer(n.input(1))})); }},
    {"FILL", [](NodeLowering& n) { n.set_output(n.b.broadcast(as_scalar(n.b, n.input(1)), list_input(n, 0))); }},
    {"MIRROR_PAD", mirror_pad},
    {"PACK", pack},
    {"PAD", pad},
    {"PADV2", pad},
    {"RANGE", [](NodeLowering& n) { n.set_output(n.b.emit(prim::Range{}, n.inputs())); }},
    {"RANK", [](NodeLowering& n) { n.set_output(as_int32(n.b, n.b.index(n.b.rank(n.input(0))))); }},
    {"RESHAPE", reshape},
    {"REVERSE_SEQUENCE", reverse_sequences},
    {"REVERSE_V2", [](NodeLowering& n) { n.set_output(reverse(n.b, n.input(0), n.b.integers(n.input(1)))); }},
    {"SHAPE", shape},
    {"SLICE", slice},
    {"SPACE_TO_BATCH_ND", to_batch},
    {"SPACE_TO_DEPTH", in_blocks<space_to_depth>},
    {"SPLIT", split},
    {"SPLIT_V", split_by_sizes},
    {"SQUEEZE", [](NodeLowering& n) { n.set_output(squeeze(n.b, n.input(0), n.integers("squeeze_dims"))); }},
    {"STRIDED_SLICE", slice_with_strides},
    {"TILE", [](NodeLowering& n) { n.set_output(n.b.emit(prim::Tile{}, {n.input(0), list_input(n, 1)})); }},
    {"TRANSPOSE", transpose},
    {"UNPACK", unpack},
    {"ZEROS_LIKE", [](NodeLowering& n) { n.set_output(n.b.full(n.b.dtype(n.input(0)), n.b.shape_of(n.input(0)), 0)); }},
});

}  // namespace

Rules movement_rules() { return movement_operators; }

}  // namespace tl::tflite
