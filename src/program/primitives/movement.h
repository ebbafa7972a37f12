// These take elements of every type. Lists of sizes and bounds are operands of rank 1.
#pragma once

#include "program/primitives/common.h"

namespace tl::prim {

// (x) -> its shape, as int64.
struct ShapeOf {};

// (x, shape) -> y. One entry may be -1, for what is left.
struct Reshape {
  bool zero_copies = false;  // An entry of 0 stands for x's size on that axis.
};

// (x) -> y, whose axis i is x's axis order[i].
struct Transpose {
  Integers order;
};

// (x, starts, ends, steps) -> y, with one entry for each of `axes`, as Python slices: a negative bound counts from the
// end, bounds are clamped, and a negative step runs backwards. Kernels use slice_range (shape_rules.h).
struct Slice {
  Integers axes;
};

// (x...) -> y
struct Concat {
  std::int64_t axis = 0;
};

enum class PadMode : std::uint8_t {
  constant,
  edge,       // a a | a b c
  reflect,    // c b | a b c; a pad is smaller than the axis.
  symmetric,  // b a | a b c; a pad is no larger than the axis.
};

// (x, before, after, value?) -> y, with one entry for each axis. A negative pad crops the padded result. The value has
// one element, of x's type; without it, zero.
struct Pad {
  PadMode mode = PadMode::constant;
};

// (x, shape) -> y, whose shape is that of x and `shape` broadcast together.
struct Broadcast {};

// (x, repeats) -> y, with one entry for each axis.
struct Tile {};

// (start, limit, step) -> start, start + step, ...: max(ceil((limit - start) / step), 0) of them. All have one element,
// and one type.
struct Range {};

// What an index means that is not in 0..size-1.
enum class BadIndex : std::uint8_t {
  unpredictable,          // The run stops with that kind of error.
  wrap_or_unpredictable,  // -size..-1 count from the end.
  wrap_or_zero,           // As that, but the others read zeros and write nothing.
  zero,                   // All read zeros and write nothing.
};

// (x, indices) -> y of shape x[:axis] + indices[batch_rank:] + x[axis+1:]. The first batch_rank axes are shared.
struct Gather {
  std::int64_t axis = 0;
  std::int64_t batch_rank = 0;
  BadIndex bad_index = BadIndex::wrap_or_unpredictable;
};

// (x, indices) -> y, shaped as the indices: y[i, j] = x[i, indices[i, j]] for axis 1.
struct GatherElements {
  std::int64_t axis = 0;
  BadIndex bad_index = BadIndex::wrap_or_unpredictable;
};

// (x, indices [..., K]) -> y of shape indices[:-1] + x[batch_rank+K:]
struct GatherNd {
  std::int64_t batch_rank = 0;
  BadIndex bad_index = BadIndex::wrap_or_unpredictable;
};

// How an update meets what is there. Updates are applied in row-major order.
enum class ScatterOp : std::uint8_t {
  replace,
  replace_once,  // A second update of one element is unpredictable.
  add,
  multiply,
  minimum,
  maximum,
};

// (x, indices, updates) -> x with y[i, indices[i, j]] = updates[i, j] for axis 1. Indices and updates have one shape.
struct ScatterElements {
  std::int64_t axis = 0;
  ScatterOp op = ScatterOp::replace;
  BadIndex bad_index = BadIndex::wrap_or_unpredictable;
};

// (x, indices [..., K], updates of shape indices[:-1] + x[K:]) -> x, updated.
struct ScatterNd {
  ScatterOp op = ScatterOp::replace;
  BadIndex bad_index = BadIndex::wrap_or_unpredictable;
};

// (x) -> int64 [rank, count]: the places of the elements that are not zero, in row-major order.
struct NonZero {};

}  // namespace tl::prim
