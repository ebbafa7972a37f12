// Rearrangements that several formats have. Axes may be negative. Dimensions may be unknown unless a comment says
// otherwise.
#pragma once

#include "program/builder.h"

namespace tl {

// With no axes, every axis of size 1, which must then all be known.
Var squeeze(Builder& b, Var x, const prim::Integers& axes);
// The axes are those of the result.
Var unsqueeze(Builder& b, Var x, const prim::Integers& axes);
// Merges the axes first..last, both included.
Var flatten(Builder& b, Var x, std::int64_t first, std::int64_t last);
// [product of the axes before `axis`, product of the rest]; `axis` may equal the rank.
Var flatten_to_matrix(Builder& b, Var x, std::int64_t axis);
// Gives a vector the rank `rank`, with its elements along `axis`.
Var along_axis(Builder& b, Var vector, std::int64_t axis, std::int64_t rank);

// One size may be -1, for the rest.
Vars split_sizes(Builder& b, Var x, std::int64_t axis, const prim::Integers& sizes);
// The same, where the sizes may be known only in a run.
Vars split_by_list(Builder& b, Var x, std::int64_t axis, Var sizes, std::size_t count);
Vars split_evenly(Builder& b, Var x, std::int64_t axis, std::int64_t count);
Var stack(Builder& b, const Vars& parts, std::int64_t axis);
// The axis must be known.
Vars unstack(Builder& b, Var x, std::int64_t axis);
Var reverse(Builder& b, Var x, const prim::Integers& axes);
// Element i moves to i + shift, around the end. The shift has one element.
Var roll(Builder& b, Var x, std::int64_t axis, Var shift);

// As TensorFlow's: bit i of a mask is about entry i of the bounds.
struct SliceMasks {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t ellipsis = 0;
  std::uint64_t new_axis = 0;
  std::uint64_t shrink = 0;
};
// `strides` may be none, for ones.
Var strided_slice(Builder& b, Var x, Var begin, Var end, Var strides, const SliceMasks& masks);

// How the channel axis is made up: [block..., C] (TensorFlow's, ONNX's DCR) or [C, block...] (CRD).
enum class BlockOrder : std::uint8_t { blocks_first, depth_first };
// x is [N, spatial..., C].
Var space_to_depth(Builder& b, Var x, std::int64_t block, BlockOrder order);
Var depth_to_space(Builder& b, Var x, std::int64_t block, BlockOrder order);
// The lists are about the axes from 1 on, and may stop before the last.
Var space_to_batch(Builder& b, Var x, const prim::Integers& blocks, const prim::Integers& pads_before,
                   const prim::Integers& pads_after);
Var batch_to_space(Builder& b, Var x, const prim::Integers& blocks, const prim::Integers& crops_before,
                   const prim::Integers& crops_after);

// `depth`, `on` and `off` have one element. An index outside 0..depth-1 gives a row of `off`.
Var one_hot(Builder& b, Var indices, Var depth, Var on, Var off, std::int64_t axis);
// Reverses the first lengths[i] steps of each entry i of the batch.
Var reverse_sequence(Builder& b, Var x, Var lengths, std::int64_t batch_axis, std::int64_t time_axis);

}  // namespace tl
