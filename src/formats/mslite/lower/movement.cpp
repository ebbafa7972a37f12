// Primitives that cut, join, repeat and reorder.
#include <algorithm>
#include <array>

#include "formats/mslite/lower/operation.h"
#include "program/composite/arrange.h"

namespace tl::mslite {
namespace {

using prim::Integers;

Integers ones(std::size_t count) {
  Integers values(count, 1);
  return values;
}

Vars lower_transpose(Operation& op) {
  const Var x = op.input(0);
  Integers order = op.input_count() > 1 ? op.b.integers(op.input(1)) : Integers{};
  if (order.empty()) {
    order = axes_between(0, op.b.rank(x));
    std::ranges::reverse(order);
  }
  return {op.b.transpose(x, order)};
}

Vars lower_format_transpose(Operation& op) {
  const auto is_channels_last = [&](std::string_view side) {
    return op.n.choice<bool>(side, {{"NHWC", true}, {"NCHW", false}});
  };
  const bool to_last = is_channels_last("dst_format");
  if (is_channels_last("src_format") == to_last) return {op.input(0)};
  return {to_last ? op.b.to_channels_last(op.input(0)) : op.b.to_channels_first(op.input(0))};
}

Vars lower_broadcast(Operation& op) {
  Builder& b = op.b;
  const Integers stated = op.n.integers("shape");
  const Var shape = op.input_count() > 1 ? op.list_input(1) : b.list(stated);
  // As 1, a size of -1 leaves the input's.
  return {b.broadcast(op.input(0), b.unary(prim::UnaryOp::abs, shape))};
}

Vars lower_tile(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const Var multiples = op.list_input(1);
  Integers axes = op.n.integers("dims");
  if (axes.empty()) axes = axes_between(0, b.dim(multiples, 0));
  // Each axis picks its multiple, or the 1 that follows them.
  Integers picks(static_cast<std::size_t>(b.rank(x)), b.dim(multiples, 0));
  for (std::size_t i = 0; i < axes.size(); ++i)
    picks[static_cast<std::size_t>(b.axis(x, axes[i]))] = static_cast<std::int64_t>(i);
  return {b.emit(prim::Tile{}, {x, b.gather(b.join_lists({multiples, {1}}), b.list(picks), 0)})};
}

Vars lower_slice(Operation& op) {
  Builder& b = op.b;
  const Var starts = op.list_input(1);
  const Var sizes = op.list_input(2);
  Integers axes = op.n.integers("axes");
  if (axes.empty()) axes = axes_between(0, b.dim(starts, 0));
  const Var ends = b.select(b.less(sizes, 0), b.sizes_of(op.input(0), axes), b.add(starts, sizes));
  return {b.slice(op.input(0), axes, starts, ends, ones(axes.size()))};
}

// With five inputs it is ONNX's Slice, and otherwise TensorFlow's StridedSlice.
Vars lower_strided_slice(Operation& op) {
  const auto mask = [&](std::string_view name) { return static_cast<std::uint64_t>(op.n.integer(name)); };
  if (op.input_count() == 5) {
    return {op.b.slice(op.input(0), op.b.integers(op.input(3)), op.list_input(1), op.list_input(2), op.list_input(4))};
  }
  const SliceMasks masks{mask("begin_mask"), mask("end_mask"), mask("ellipsis_mask"), mask("new_axis_mask"),
                         mask("shrink_axis_mask")};
  const Var strides = op.input_count() > 3 ? op.list_input(3) : Var{};
  return {strided_slice(op.b, op.input(0), op.list_input(1), op.list_input(2), strides, masks)};
}

Vars lower_crop(Operation& op) {
  Builder& b = op.b;
  const Var x = op.input(0);
  const std::int64_t first = b.axis(x, op.n.integer("axis"));
  const auto cut = static_cast<std::size_t>(b.rank(x) - first);
  Integers starts = op.n.integers("offsets");
  starts = starts.size() == 1 ? Integers(cut, starts[0]) : op.n.integers("offsets", cut);
  starts.insert(starts.begin(), static_cast<std::size_t>(first), 0);
  const Var shape = b.shape_of(op.n.input(1));
  // The slice would stop quietly at the input's end; the reshape does not let it.
  return {b.reshape(b.slice(x, axes_between(0, b.rank(x)), starts, b.add(b.list(starts), shape), ones(starts.size())),
                    shape)};
}

Vars lower_split(Operation& op) {
  Builder& b = op.b;
  op.n.ignore({"output_num"});
  const Var x = op.input(0);
  const std::int64_t axis = op.n.integer("axis");
  const auto count = static_cast<std::int64_t>(op.n.output_count());
  Integers sizes = op.integers_from(1, "size_splits");
  if (sizes.empty() && count > 0) {
    const std::int64_t length = b.dims(x)[static_cast<std::size_t>(b.axis(x, axis))];
    if (length == unknown_dim) return split_evenly(b, x, axis, count);
    sizes.assign(op.n.output_count() - 1, (length + count - 1) / count);
    sizes.push_back(-1);
  }
  return split_sizes(b, x, axis, sizes);
}

Vars lower_unstack(Operation& op) {
  const Var x = op.input(0);
  const std::int64_t axis = op.n.integer("axis");
  const auto count = static_cast<std::int64_t>(op.n.output_count());
  return unstack(op.b, op.b.dim(x, axis) > count ? op.b.slice(x, axis, 0, count) : x, axis);
}

Vars lower_split_with_overlap(Operation& op) {
  NodeLowering& n = op.n;
  n.ignore({"number_split"});
  const std::size_t count = n.output_count();
  const Integers shares = n.integers("ratio", count);
  const Integers before = n.integers("extend_top", count);
  const Integers after = n.integers("extend_bottom", count);
  const std::int64_t axis = n.integer("split_dim");
  const std::int64_t length = op.b.dim(op.input(0), axis);
  std::int64_t total = 0;
  for (const std::int64_t share : shares) total = checked_add(total, share);
  if (total <= 0) fail_invalid("its ratios sum to ", total);

  Vars parts;
  std::int64_t start = 0;
  std::int64_t shares_so_far = 0;
  for (std::size_t i = 0; i < count; ++i) {
    shares_so_far += shares[i];
    const std::int64_t end = checked_add(checked_multiply(length, shares_so_far), total - 1) / total;
    if (before[i] < 0 || before[i] > start || after[i] > length - end)
      fail_invalid("part ", i, " reaches outside the input");
    parts.push_back(op.b.slice(op.input(0), axis, start - before[i], checked_add(end, after[i])));
    start = end;
  }
  return parts;
}

Vars lower_pad(Operation& op) {
  using prim::PadMode;
  Builder& b = op.b;
  const Var x = op.input(0);
  op.n.ignore({"paddings"});
  const Var pairs = op.input_count() > 1 ? op.list_input(1) : b.list(op.integers_from(1, "paddings"));
  const auto mode = op.n.choice<PadMode>(
      "padding_mode",
      {{"CONSTANT", PadMode::constant}, {"REFLECT", PadMode::reflect}, {"SYMMETRIC", PadMode::symmetric}});
  const Var stated = b.scalar_like(x, op.n.real("constant_value"));
  const Var value = op.input_count() > 2 ? op.input_as(2, b.dtype(x)) : stated;
  return {b.pad(x, b.slice(pairs, 0, 0, slice_end, 2), b.slice(pairs, 0, 1, slice_end, 2), mode, value)};
}

Vars to_batch(Operation& op, std::string_view block) {
  const auto [before, after] = unzip(op.integers_from(2, "paddings"));
  return {space_to_batch(op.b, op.input(0), op.integers_from(1, block), before, after)};
}

Vars from_batch(Operation& op, std::string_view block) {
  const auto [before, after] = unzip(op.integers_from(2, "crops"));
  return {batch_to_space(op.b, op.input(0), op.integers_from(1, block), before, after)};
}

Vars lower_depth_to_space(Operation& op) {
  const auto order = op.n.choice<BlockOrder>(
      "mode", {{"", BlockOrder::blocks_first}, {"DCR", BlockOrder::blocks_first}, {"CRD", BlockOrder::depth_first}},
      "");
  return {depth_to_space(op.b, op.input(0), op.n.integer("block_size"), order)};
}

Vars lower_space_to_depth(Operation& op) {
  return {space_to_depth(op.b, op.input(0), op.n.integer("block_size"), BlockOrder::blocks_first)};
}

Vars lower_reverse_sequence(Operation& op) {
  return {reverse_sequence(op.b, op.input(0), op.input(1), op.n.integer("batch_dim"), op.n.integer("seq_dim"))};
}

constexpr auto movement_operators = std::to_array<Rule>({
    {"BatchToSpace", [](Operation& op) { return from_batch(op, "block_size"); }},
    {"BatchToSpaceND", [](Operation& op) { return from_batch(op, "block_shape"); }},
    {"BroadcastTo", lower_broadcast},
    {"Concat", [](Operation& op) { return Vars{op.b.concat(op.inputs(), op.n.integer("axis"))}; }},
    {"Crop", lower_crop},
    {"DepthToSpace", lower_depth_to_space},
    {"FormatTranspose", lower_format_transpose},
    {"PadFusion", lower_pad},
    {"ReverseSequence", lower_reverse_sequence},
    {"ReverseV2", [](Operation& op) { return Vars{reverse(op.b, op.input(0), op.integers_from(1, "axis"))}; }},
    {"SliceFusion", lower_slice},
    {"SpaceToBatch", [](Operation& op) { return to_batch(op, "block_size"); }},
    {"SpaceToBatchND", [](Operation& op) { return to_batch(op, "block_shape"); }},
    {"SpaceToDepth", lower_space_to_depth},
    {"Split", lower_split},
    {"SplitWithOverlap", lower_split_with_overlap},
    {"Stack", [](Operation& op) { return Vars{stack(op.b, op.inputs(), op.n.integer("axis"))}; }},
    {"StridedSlice", lower_strided_slice},
    {"TileFusion", lower_tile},
    {"Transpose", lower_transpose},
    {"Unstack", lower_unstack},
});

}  // namespace

Rules movement_rules() { return movement_operators; }

}  // namespace tl::mslite
