#include "program/composite/arrange.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "program/composite/axes.h"
#include "program/rules/operands.h"

namespace tl {
namespace {

using prim::Integers;

std::vector<bool> marked(const Integers& axes, std::int64_t rank) {
  std::vector<bool> is_marked(static_cast<std::size_t>(rank));
  for (const std::int64_t axis : axes) is_marked[static_cast<std::size_t>(normalized_axis(axis, rank))] = true;
  return is_marked;
}

// A list of one: the product of the sizes of the axes first..end-1.
Var merged_size(Builder& b, Var x, std::int64_t first, std::int64_t end) {
  if (first == end) return b.list({1});
  return b.reduce(prim::ReduceOp::product, b.sizes_of(x, axes_between(first, end)), {0}, true);
}

}  // namespace

Var squeeze(Builder& b, Var x, const Integers& axes) {
  const Shape shape = axes.empty() ? b.static_shape(x) : b.dims(x);
  const std::vector<bool> is_dropped = marked(axes, std::ssize(shape));
  Integers kept;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (is_dropped[axis] && shape[axis] != 1 && shape[axis] != unknown_dim) {
      fail_invalid("axis ", axis, " of ", shape_text(shape), " cannot be squeezed");
    }
    if (axes.empty() ? shape[axis] != 1 : !is_dropped[axis]) kept.push_back(static_cast<std::int64_t>(axis));
  }
  return b.reshape(x, b.sizes_of(x, kept));
}

Var unsqueeze(Builder& b, Var x, const Integers& axes) {
  const std::vector<bool> is_new = marked(axes, b.rank(x) + std::ssize(axes));
  if (std::ranges::count(is_new, true) != std::ssize(axes)) fail_invalid("an axis is named twice");
  std::vector<IntegerList> sizes;
  std::int64_t next = 0;
  for (const bool is_one : is_new) sizes.push_back(is_one ? IntegerList{1} : IntegerList(b.sizes_of(x, {next++})));
  return b.reshape(x, b.join_lists(sizes));
}

Var flatten(Builder& b, Var x, std::int64_t first, std::int64_t last) {
  const std::int64_t rank = b.rank(x);
  if (rank == 0) return b.reshape(x, {1});
  first = b.axis(x, first);
  const std::int64_t end = b.axis(x, last) + 1;
  if (first >= end) fail_invalid("axis ", first, " comes after axis ", last);
  return b.reshape(x, b.join_lists({b.sizes_of(x, axes_between(0, first)), merged_size(b, x, first, end),
                                    b.sizes_of(x, axes_between(end, rank))}));
}

Var flatten_to_matrix(Builder& b, Var x, std::int64_t axis) {
  const std::int64_t rank = b.rank(x);
  if (axis != rank) axis = b.axis(x, axis);
  return b.reshape(x, b.join_lists({merged_size(b, x, 0, axis), merged_size(b, x, axis, rank)}));
}

Var along_axis(Builder& b, Var vector, std::int64_t axis, std::int64_t rank) {
  const auto index = static_cast<std::size_t>(normalized_axis(axis, rank));
  Shape shape(static_cast<std::size_t>(rank), 1);
  shape[index] = -1;
  return b.reshape(vector, shape);
}

Vars split_sizes(Builder& b, Var x, std::int64_t axis, const Integers& sizes) {
  std::int64_t stated = 0;
  for (const std::int64_t size : sizes) {
    if (size < -1) fail_invalid("a part has the size ", size);
    stated = checked_add(stated, std::max<std::int64_t>(size, 0));
  }
  const auto rests = std::ranges::count(sizes, -1);
  const std::int64_t whole = b.dims(x)[static_cast<std::size_t>(b.axis(x, axis))];
  if (rests > 1 || (whole >= 0 && (rests == 0 ? stated != whole : stated > whole))) {
    fail_invalid("an axis of size ", whole, " cannot be split into ", join(sizes, ", "));
  }
  // The parts after the rest are counted from the end, so the whole need not be known.
  Vars parts;
  std::int64_t done = 0;
  bool is_from_end = false;
  const auto bound = [&] { return !is_from_end ? done : done == stated ? slice_end : done - stated; };
  for (const std::int64_t size : sizes) {
    const std::int64_t start = bound();
    is_from_end |= size < 0;
    done += std::max<std::int64_t>(size, 0);
    parts.push_back(b.slice(x, axis, start, bound()));
  }
  return parts;
}

Vars split_by_list(Builder& b, Var x, std::int64_t axis, Var sizes, std::size_t count) {
  sizes = b.list(sizes);
  if (std::cmp_not_equal(b.dim(sizes, 0), count))
    fail_invalid("it cuts ", b.dim(sizes, 0), " parts, but has ", counted(count, "output"));
  if (b.known_tensor(sizes)) return split_sizes(b, x, axis, b.integers(sizes));
  axis = b.axis(x, axis);
  const Var rest = b.subtract(b.sizes_of(x, {axis}), b.reduce(prim::ReduceOp::sum, b.maximum(sizes, 0), {0}, true));
  sizes = b.select(b.less(sizes, 0), b.maximum(rest, 0), sizes);
  Vars parts;
  Var start = b.list({0});
  for (std::int64_t part = 0; std::cmp_less(part, count); ++part) {
    const Var end = b.add(start, b.slice(sizes, 0, part, part + 1));
    parts.push_back(b.slice(x, {axis}, start, end, {1}));
    start = end;
  }
  b.require(b.equal(start, b.sizes_of(x, {axis})), "the parts do not add up to the axis", ErrorKind::invalid);
  return parts;
}

Vars split_evenly(Builder& b, Var x, std::int64_t axis, std::int64_t count) {
  rules::require_positive(count, "the number of parts");
  constexpr std::int64_t most_parts = 1 << 16;
  if (count > most_parts) fail_over_limit("a split into ", count, " parts is over the limit of ", most_parts);
  const std::int64_t whole = b.dims(x)[static_cast<std::size_t>(b.axis(x, axis))];
  if (whole >= 0) {
    if (whole % count != 0) fail_invalid("an axis of size ", whole, " cannot be split into ", count, " equal parts");
    return split_sizes(b, x, axis, Integers(static_cast<std::size_t>(count), whole / count));
  }
  const Var size = b.divide(b.sizes_of(x, {axis}), count);
  b.require(b.equal(b.multiply(size, count), b.sizes_of(x, {axis})), "the axis cannot be split into equal parts",
            ErrorKind::invalid);
  Vars parts;
  for (std::int64_t i = 0; i < count; ++i) {
    parts.push_back(b.slice(x, Integers{axis}, b.multiply(size, i), b.multiply(size, i + 1), {1}));
  }
  return parts;
}

Var stack(Builder& b, const Vars& parts, std::int64_t axis) {
  Vars widened;
  for (const Var part : parts) widened.push_back(unsqueeze(b, part, {axis}));
  return b.concat(std::move(widened), axis);
}

Vars unstack(Builder& b, Var x, std::int64_t axis) {
  Vars parts = split_evenly(b, x, axis, b.dim(x, axis));
  for (Var& part : parts) part = squeeze(b, part, {axis});
  return parts;
}

Var reverse(Builder& b, Var x, const Integers& axes) {
  const Integers backwards(axes.size(), -1);
  return b.slice(x, axes, backwards, Integers(axes.size(), slice_reverse_end), backwards);
}

Var roll(Builder& b, Var x, std::int64_t axis, Var shift) {
  const Var size = b.sizes_of(x, {axis});
  const Var sources = b.subtract(b.iota(size), b.list(shift));
  return b.gather(x, b.binary(prim::BinaryOp::floor_remainder, sources, size), axis);
}

Var strided_slice(Builder& b, Var x, Var begin, Var end, Var strides, const SliceMasks& masks) {
  begin = b.list(begin);
  end = b.list(end);
  const std::int64_t entries = b.dim(begin, 0);
  if (entries > 64) fail_over_limit("a slice has ", entries, " bounds");
  const Integers steps = strides ? b.integers(strides) : Integers(static_cast<std::size_t>(entries), 1);
  if (b.dim(end, 0) != entries || std::ssize(steps) != entries) {
    fail_invalid("the begins, ends and strides of the slice differ in number");
  }
  const auto is_set = [](std::uint64_t mask, std::int64_t entry) { return (mask >> entry & 1U) != 0; };
  std::int64_t named_axes = 0;
  std::int64_t ellipses = 0;
  for (std::int64_t i = 0; i < entries; ++i) {
    ellipses += is_set(masks.ellipsis, i) ? 1 : 0;
    named_axes += is_set(masks.ellipsis | masks.new_axis, i) ? 0 : 1;
  }
  if (ellipses > 1) fail_invalid("the slice has more than one ellipsis");
  if (named_axes > b.rank(x)) fail_invalid("the slice names ", named_axes, " axes of ", shape_text(b.dims(x)));

  Integers axes, axis_steps, dropped, added;
  std::vector<IntegerList> starts, ends;
  std::int64_t axis = 0;
  for (std::int64_t i = 0; i < entries; ++i) {
    if (is_set(masks.ellipsis, i)) {
      axis += b.rank(x) - named_axes;
      continue;
    }
    if (is_set(masks.new_axis, i)) {
      added.push_back(axis - std::ssize(dropped) + std::ssize(added));
      continue;
    }
    const bool shrinks = is_set(masks.shrink, i);
    const std::int64_t step = shrinks ? 1 : steps[static_cast<std::size_t>(i)];
    const Var start = is_set(masks.begin, i) ? b.list({step > 0 ? 0 : -1}) : b.slice(begin, 0, i, i + 1);
    starts.emplace_back(start);
    if (shrinks) {
      ends.emplace_back(b.select(b.equal(start, -1), b.list({slice_end}), b.add(start, 1)));
      dropped.push_back(axis);
    } else {
      ends.emplace_back(is_set(masks.end, i) ? b.list({step > 0 ? slice_end : slice_reverse_end})
                                             : b.slice(end, 0, i, i + 1));
    }
    axes.push_back(axis++);
    axis_steps.push_back(step);
  }
  if (!axes.empty()) x = b.slice(x, axes, b.join_lists(starts), b.join_lists(ends), axis_steps);
  if (!dropped.empty()) x = squeeze(b, x, dropped);
  return added.empty() ? x : unsqueeze(b, x, added);
}

Var one_hot(Builder& b, Var indices, Var depth, Var on, Var off, std::int64_t axis) {
  const Var classes = along_axis(b, b.iota(depth), axis, b.rank(indices) + 1);
  const Var is_on = b.equal(unsqueeze(b, b.convert(indices, DType::int64), {axis}), classes);
  return b.select(is_on, b.reshape(on, {}), b.reshape(off, {}));
}

Var reverse_sequence(Builder& b, Var x, Var lengths, std::int64_t batch_axis, std::int64_t time_axis) {
  const std::int64_t rank = b.rank(x);
  if (b.axis(x, batch_axis) == b.axis(x, time_axis)) fail_invalid("the batch and the sequence are on one axis");
  const Var steps = along_axis(b, b.iota(b.sizes_of(x, {time_axis})), time_axis, rank);
  const Var ends = along_axis(b, b.convert(lengths, DType::int64), batch_axis, rank);
  const Var sources = b.select(b.less(steps, ends), b.subtract(b.subtract(ends, 1), steps), steps);
  return b.emit(prim::GatherElements{b.axis(x, time_axis), prim::BadIndex::unpredictable},
                {x, b.broadcast(sources, b.shape_of(x))});
}

}  // namespace tl
