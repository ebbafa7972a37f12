// Trades space for depth or batch: each is a reshape, a transpose and a reshape.
#include "program/composite/arrange.h"
#include "program/rules/operands.h"

namespace tl {
namespace {

using prim::Integers;
using Sizes = std::vector<IntegerList>;

Var rearranged(Builder& b, Var x, const Sizes& split, const Integers& order, const Sizes& merged) {
  return b.reshape(b.transpose(b.reshape(x, b.join_lists(split)), order), b.join_lists(merged));
}

// first, first + step, ...
void append_axes(Integers& axes, std::int64_t first, std::int64_t count, std::int64_t step = 1) {
  for (std::int64_t i = 0; i < count; ++i) axes.push_back(first + i * step);
}

Var scaled_size(Builder& b, Var x, std::int64_t axis, std::int64_t factor) {
  return b.multiply(b.sizes_of(x, {axis}), b.index(factor));
}

Var divided_size(Builder& b, Var x, std::int64_t axis, std::int64_t divisor) {
  const std::int64_t size = b.dims(x)[static_cast<std::size_t>(b.axis(x, axis))];
  if (size > 0 && size % divisor != 0) fail_invalid("an axis of size ", size, " is no multiple of the block ", divisor);
  return b.divide(b.sizes_of(x, {axis}), b.index(divisor));
}

std::int64_t cells_in(const Integers& blocks) {
  for (const std::int64_t block : blocks) rules::require_positive(block, "the size of a block");
  return element_count(blocks);
}

Integers square_blocks(Builder& b, Var x, std::int64_t block) {
  if (b.rank(x) < 3) fail_invalid("the shape ", shape_text(b.dims(x)), " has no spatial axis");
  return Integers(b.dims(x).size() - 2, block);
}

// Extends a list about the axes from 1 on to all axes.
Integers for_all_axes(Builder& b, Var x, Integers values, const Integers& blocks, std::int64_t sign) {
  if (values.size() != blocks.size() || std::ssize(blocks) >= b.rank(x)) {
    fail_invalid("the blocks and their margins do not fit the shape ", shape_text(b.dims(x)));
  }
  for (std::int64_t& value : values) {
    if (value < 0) fail_invalid("a margin is ", value, ", but must not be negative");
    value *= sign;
  }
  values.insert(values.begin(), 0);
  values.resize(b.dims(x).size());
  return values;
}

void append_rest(Builder& b, Var x, std::int64_t first, Sizes& split, Integers& order, Sizes& merged) {
  for (std::int64_t axis = first; axis < b.rank(x); ++axis) {
    order.push_back(std::ssize(order));
    split.emplace_back(b.sizes_of(x, {axis}));
    merged.push_back(split.back());
  }
}

}  // namespace

Var space_to_depth(Builder& b, Var x, std::int64_t block, BlockOrder block_order) {
  const Integers blocks = square_blocks(b, x, block);
  const std::int64_t cells = cells_in(blocks);
  const std::int64_t rank = std::ssize(blocks);
  Sizes split{b.sizes_of(x, {0})};
  Sizes merged = split;
  for (std::int64_t axis = 1; axis <= rank; ++axis) {
    merged.emplace_back(divided_size(b, x, axis, block));
    split.insert(split.end(), {merged.back(), {block}});
  }
  split.emplace_back(b.sizes_of(x, {-1}));
  merged.emplace_back(scaled_size(b, x, -1, cells));
  Integers order{0};
  append_axes(order, 1, rank, 2);
  if (block_order == BlockOrder::depth_first) order.push_back(2 * rank + 1);
  append_axes(order, 2, rank, 2);
  if (block_order == BlockOrder::blocks_first) order.push_back(2 * rank + 1);
  return rearranged(b, x, split, order, merged);
}

Var depth_to_space(Builder& b, Var x, std::int64_t block, BlockOrder block_order) {
  const Integers blocks = square_blocks(b, x, block);
  const std::int64_t rank = std::ssize(blocks);
  const Var channels = divided_size(b, x, -1, cells_in(blocks));
  const bool is_depth_first = block_order == BlockOrder::depth_first;
  Sizes split{b.sizes_of(x, {0})};
  Sizes merged = split;
  Integers order{0};
  for (std::int64_t axis = 1; axis <= rank; ++axis) {
    split.emplace_back(b.sizes_of(x, {axis}));
    merged.emplace_back(scaled_size(b, x, axis, block));
    order.insert(order.end(), {axis, rank + axis + (is_depth_first ? 1 : 0)});
  }
  split.emplace_back(blocks);
  split.insert(split.end() - (is_depth_first ? 1 : 0), channels);
  merged.emplace_back(channels);
  order.push_back(is_depth_first ? rank + 1 : 2 * rank + 1);
  return rearranged(b, x, split, order, merged);
}

Var space_to_batch(Builder& b, Var x, const Integers& blocks, const Integers& pads_before, const Integers& pads_after) {
  x = b.pad(x, for_all_axes(b, x, pads_before, blocks, 1), for_all_axes(b, x, pads_after, blocks, 1));
  const std::int64_t rank = std::ssize(blocks);
  Sizes split{b.sizes_of(x, {0})};
  Sizes merged{scaled_size(b, x, 0, cells_in(blocks))};
  std::int64_t axis = 1;
  for (const std::int64_t block : blocks) {
    merged.emplace_back(divided_size(b, x, axis++, block));
    split.insert(split.end(), {merged.back(), {block}});
  }
  Integers order;
  append_axes(order, 2, rank, 2);
  order.push_back(0);
  append_axes(order, 1, rank, 2);
  append_rest(b, x, axis, split, order, merged);
  return rearranged(b, x, split, order, merged);
}

Var batch_to_space(Builder& b, Var x, const Integers& blocks, const Integers& crops_before,
                   const Integers& crops_after) {
  const Integers before = for_all_axes(b, x, crops_before, blocks, -1);
  const Integers after = for_all_axes(b, x, crops_after, blocks, -1);
  const std::int64_t rank = std::ssize(blocks);
  Sizes merged{divided_size(b, x, 0, cells_in(blocks))};
  Sizes split{blocks, merged.front()};
  Integers order{rank};
  std::int64_t axis = 1;
  for (const std::int64_t block : blocks) {
    split.emplace_back(b.sizes_of(x, {axis}));
    merged.emplace_back(scaled_size(b, x, axis, block));
    order.insert(order.end(), {rank + axis, axis - 1});
    ++axis;
  }
  append_rest(b, x, axis, split, order, merged);
  return b.pad(rearranged(b, x, split, order, merged), before, after);
}

}  // namespace tl
