// Operators that reshape, join, cut, pad or generate, without indices.
#include <algorithm>
#include <array>

#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "program/composite/arrange.h"

namespace tl::openvino {
namespace {

void identity(NodeLowering& n) { n.set_output(n.input(0)); }

void shape_of(NodeLowering& n) {
  n.set_output(n.b.convert(n.b.shape_of(n.input(0)), type_attribute(n, "output_type", "i64")));
}

void reshape(NodeLowering& n) {
  n.set_output(n.b.emit(prim::Reshape{.zero_copies = n.boolean("special_zero")}, {n.input(0), n.b.list(n.input(1))}));
}

// An axis whose size is not 1 stays.
void squeeze_axes(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const bool may_skip = n.boolean("allow_axis_skip", false);
  prim::Integers axes = n.optional_input(1) ? b.integers(n.input(1)) : prim::Integers{};
  const bool takes_all = axes.empty();
  std::erase_if(axes, [&](std::int64_t axis) {
    const std::int64_t size = may_skip ? b.dim(x, axis) : b.dims(x)[static_cast<std::size_t>(b.axis(x, axis))];
    return size != 1 && size != unknown_dim;
  });
  n.set_output(axes.empty() && !takes_all ? x : squeeze(b, x, axes));
}

void unsqueeze_axes(NodeLowering& n) { n.set_output(unsqueeze(n.b, n.input(0), n.b.integers(n.input(1)))); }

void transpose(NodeLowering& n) {
  prim::Integers order = n.b.integers(n.input(1));
  if (order.empty()) {
    order = axes_between(0, n.b.rank(n.input(0)));
    std::ranges::reverse(order);
  }
  n.set_output(n.b.transpose(n.input(0), order));
}

void broadcast(NodeLowering& n) {
  Builder& b = n.b;
  Var x = n.input(0);
  const Var shape = b.list(n.input(1));
  if (n.choice<bool>("mode", {{"explicit", true}, {"none", true}, {"numpy", false}, {"bidirectional", false}})) {
    const prim::Integers mapped = b.integers(n.input(2));
    prim::Integers added = axes_between(0, b.dim(shape, 0));
    std::erase_if(added, [&](std::int64_t axis) { return std::ranges::contains(mapped, axis); });
    if (!std::ranges::is_sorted(mapped)) fail_invalid("the axes must ascend");
    x = unsqueeze(b, x, added);
  }
  n.set_output(b.broadcast(x, shape));
}

// The shorter of the shape and the repeats gains ones in front.
void tile(NodeLowering& n) {
  Builder& b = n.b;
  const Var repeats = b.list(n.input(1));
  const std::int64_t surplus = b.dim(repeats, 0) - b.rank(n.input(0));
  const prim::Integers ones(static_cast<std::size_t>(std::max<std::int64_t>(-surplus, 0)), 1);
  n.set_output(
      b.emit(prim::Tile{}, {unsqueeze(b, n.input(0), axes_between(0, surplus)), b.join_lists({ones, repeats})}));
}

void concatenate(NodeLowering& n) { n.set_output(n.b.concat(n.inputs(), n.integer("axis"))); }

void require_parts(const NodeLowering& n, std::int64_t count) {
  if (count != n.node.outputs.count)
    fail_invalid("it cuts ", count, " parts, but has ", counted(n.output_count(), "output"));
}

void split_equally(NodeLowering& n) {
  require_parts(n, n.integer("num_splits"));
  n.set_outputs(split_evenly(n.b, n.input(0), n.b.integer(n.input(1)), n.integer("num_splits")));
}

void split_by_lengths(NodeLowering& n) {
  n.set_outputs(split_by_list(n.b, n.input(0), n.b.integer(n.input(1)), n.input(2), n.output_count()));
}

std::uint64_t mask_of(NodeLowering& n, std::string_view name) {
  const prim::Integers flags = n.integers(name);
  std::uint64_t mask = 0;
  for (std::size_t bit = 0; bit < std::min<std::size_t>(flags.size(), 64); ++bit) {
    if (flags[bit] != 0) mask |= std::uint64_t{1} << bit;
  }
  return mask;
}

// Unlike Python, OpenVINO moves a begin before the first element onto it, also for a slice that runs backwards.
Var begins_of(NodeLowering& n, const SliceMasks& masks) {
  Builder& b = n.b;
  const prim::Integers steps = n.optional_input(3) ? b.integers(n.input(3)) : prim::Integers{};
  if (steps.size() > 64 || std::ranges::all_of(steps, [](std::int64_t step) { return step > 0; })) return n.input(1);
  const auto is_set = [](std::uint64_t mask, std::size_t entry) { return (mask >> entry & 1U) != 0; };
  std::int64_t skipped = b.rank(n.input(0));
  for (std::size_t i = 0; i < steps.size(); ++i) skipped -= is_set(masks.ellipsis | masks.new_axis, i) ? 0 : 1;
  std::vector<IntegerList> least;
  std::int64_t axis = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool is_slice = !is_set(masks.ellipsis | masks.new_axis | masks.shrink, i);
    least.push_back(is_slice ? IntegerList(b.multiply(b.sizes_of(n.input(0), {axis}), -1))
                             : IntegerList({slice_reverse_end}));
    axis += is_set(masks.ellipsis, i) ? skipped : is_set(masks.new_axis, i) ? 0 : 1;
  }
  return b.maximum(b.list(n.input(1)), b.join_lists(least));
}

void slice_with_masks(NodeLowering& n) {
  const SliceMasks masks{.begin = mask_of(n, "begin_mask"),
                         .end = mask_of(n, "end_mask"),
                         .ellipsis = mask_of(n, "ellipsis_mask"),
                         .new_axis = mask_of(n, "new_axis_mask"),
                         .shrink = mask_of(n, "shrink_axis_mask")};
  n.set_output(strided_slice(n.b, n.input(0), begins_of(n, masks), n.input(2), n.optional_input(3), masks));
}

void pad(NodeLowering& n) {
  using enum prim::PadMode;
  const auto mode = n.choice<prim::PadMode>(
      "pad_mode", {{"constant", constant}, {"edge", edge}, {"reflect", reflect}, {"symmetric", symmetric}});
  // Before the value became an operand, it was this attribute, which some converters wrote as well.
  n.ignore({"pad_value"});
  if (mode == constant && !n.optional_input(3)) require_neutral(n, "pad_value");
  n.set_output(n.b.pad(n.input(0), n.input(1), n.input(2), mode, mode == constant ? n.optional_input(3) : Var{}));
}

void reverse_axes(NodeLowering& n) {
  prim::Integers axes = n.b.integers(n.input(1));
  if (n.choice<bool>("mode", {{"mask", true}, {"index", false}})) {
    const prim::Integers mask = axes;
    axes = axes_between(0, std::ssize(mask));
    std::erase_if(axes, [&](std::int64_t axis) { return mask[static_cast<std::size_t>(axis)] == 0; });
  }
  n.set_output(reverse(n.b, n.input(0), axes));
}

void reverse_sequences(NodeLowering& n) {
  const Var lengths = n.b.convert(n.input(1), DType::int64);
  n.set_output(reverse_sequence(n.b, n.input(0), lengths, n.integer("batch_axis"), n.integer("seq_axis")));
}

void roll_axes(NodeLowering& n) {
  Builder& b = n.b;
  const prim::Integers axes = b.integers(n.input(2));
  const Var shifts = b.broadcast(b.list(n.input(1)), {std::ssize(axes)});
  Var x = n.input(0);
  std::int64_t entry = 0;
  for (const std::int64_t axis : axes) x = roll(b, x, axis, b.gather(shifts, b.index(entry++), 0));
  n.set_output(x);
}

void range(NodeLowering& n) {
  Builder& b = n.b;
  const DType dtype =
      opset_of(n) >= 4 ? working_type(n.lowering, type_attribute(n, "output_type")) : b.dtype(n.input(0));
  n.set_output(b.emit(prim::Range{},
                      {b.convert(n.input(0), dtype), b.convert(n.input(1), dtype), b.convert(n.input(2), dtype)}));
}

void eye(NodeLowering& n) {
  Builder& b = n.b;
  const Var marked_columns = unsqueeze(b, b.add(b.iota(b.list(n.input(0))), b.list(n.input(2))), {1});
  const Var is_marked = b.equal(marked_columns, b.iota(b.list(n.input(1))));
  const Var matrix = b.convert(is_marked, working_type(n.lowering, type_attribute(n, "output_type")));
  n.set_output(n.optional_input(3) ? b.broadcast(matrix, b.join_lists({n.input(3), {1, 1}})) : matrix);
}

template <auto rearrange>
void move_blocks(NodeLowering& n) {
  Builder& b = n.b;
  const auto order = n.choice<BlockOrder>(
      "mode", {{"blocks_first", BlockOrder::blocks_first}, {"depth_first", BlockOrder::depth_first}});
  n.set_output(b.to_channels_first(rearrange(b, b.to_channels_last(n.input(0)), n.integer("block_size"), order)));
}

template <auto rearrange>
void move_batch(NodeLowering& n) {
  const auto past_batch = [&](std::size_t input, std::int64_t neutral) {
    const prim::Integers list = n.b.integers(n.input(input));
    if (list.empty() || list[0] != neutral)
      fail_invalid("input ", input, " must start with ", neutral, ", for the batch");
    return prim::Integers(list.begin() + 1, list.end());
  };
  n.set_output(rearrange(n.b, n.input(0), past_batch(1, 1), past_batch(2, 0), past_batch(3, 0)));
}

void shuffle_channels(NodeLowering& n) {
  Builder& b = n.b;
  const Var x = n.input(0);
  const std::int64_t axis = b.axis(x, n.integer("axis"));
  const Var shape = b.join_lists({b.sizes_of(x, axes_between(0, axis)),
                                  {n.integer("group"), -1},
                                  b.sizes_of(x, axes_between(axis + 1, b.rank(x)))});
  n.set_output(flatten(b, b.move_axis(b.reshape(x, shape), axis, axis + 1), axis, axis + 1));
}

constexpr auto shape_operators = std::to_array<Rule>({
    {"BatchToSpace", move_batch<batch_to_space>},
    {"Broadcast", broadcast},
    {"Concat", concatenate},
    {"DepthToSpace", move_blocks<depth_to_space>},
    {"Eye", eye},
    {"Identity", identity},
    {"Pad", pad},
    {"Range", range},
    {"Reshape", reshape},
    {"Reverse", reverse_axes},
    {"ReverseSequence", reverse_sequences},
    {"Roll", roll_axes},
    {"ShapeOf", shape_of},
    {"ShuffleChannels", shuffle_channels},
    {"SpaceToBatch", move_batch<space_to_batch>},
    {"SpaceToDepth", move_blocks<space_to_depth>},
    {"Split", split_equally},
    {"Squeeze", squeeze_axes},
    {"StridedSlice", slice_with_masks},
    {"Tile", tile},
    {"Transpose", transpose},
    {"Unsqueeze", unsqueeze_axes},
    {"VariadicSplit", split_by_lengths},
});

}  // namespace

Rules shape_rules() { return shape_operators; }

}  // namespace tl::openvino
