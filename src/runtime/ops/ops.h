// The pure primitives, for any type and shape. The shape rules have passed their operands, and at least one result has
// elements.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "program/primitive.h"
#include "runtime/memory.h"
#include "runtime/ops/elements.h"

namespace tl::runtime {

using Tensors = std::vector<Tensor>;

// A list in braces would copy them.
template <class... Each>
Tensors tensors_of(Each... each) {
  Tensors tensors;
  (tensors.push_back(std::move(each)), ...);
  return tensors;
}

struct Call {
  std::span<const Held> operands;
  std::span<const TensorType> results;
  bool reference;  // Plain kernels only.

  const Tensor& operator[](std::size_t index) const { return operands[index]->tensor; }
  const Tensor* optional(std::size_t index) const {
    return index < operands.size() && operands[index] ? &operands[index]->tensor : nullptr;
  }
  const TensorType& type() const { return results[0]; }
  const Shape& shape() const { return *results[0].shape; }
};

// unary.cpp
Tensor evaluate(const prim::Unary& unary, const Call& call);
Tensor evaluate(const prim::Clamp& clamp, const Call& call);

// binary.cpp
Tensor evaluate(const prim::Binary& binary, const Call& call);
Tensor evaluate(const prim::Select& select, const Call& call);

// convert.cpp
Tensor evaluate(const prim::Convert& convert, const Call& call);

// quantize.cpp
Tensor evaluate(const prim::Rescale& rescale, const Call& call);
Tensor evaluate(const prim::FakeQuantize& quantize, const Call& call);

// convolution.cpp
Tensor evaluate(const prim::Conv& conv, const Call& call);
Tensor evaluate(const prim::ConvTranspose& conv, const Call& call);

// matmul.cpp
Tensor evaluate(const prim::MatMul& matmul, const Call& call);

// pool.cpp
Tensors evaluate(const prim::Pool& pool, const Call& call);

// resize.cpp
Tensor evaluate(const prim::Resize& resize, const Call& call);
Tensor evaluate(const prim::RationalResize& resize, const Call& call);

// fourier.cpp
Tensors evaluate(const prim::Fourier& fourier, const Call& call);

// movement.cpp; what copies.h lists is not here.
Tensor evaluate(const prim::ShapeOf& shape_of, const Call& call);
Tensor evaluate(const prim::Reshape& reshape, const Call& call);
Tensor evaluate(const prim::Pad& pad, const Call& call);
Tensor evaluate(const prim::Range& range, const Call& call);

// indexing.cpp
Tensor evaluate(const prim::Gather& gather, const Call& call);
Tensor evaluate(const prim::GatherElements& gather, const Call& call);
Tensor evaluate(const prim::GatherNd& gather, const Call& call);
Tensor evaluate(const prim::ScatterElements& scatter, const Call& call);
Tensor evaluate(const prim::ScatterNd& scatter, const Call& call);
Tensor evaluate(const prim::NonZero& non_zero, const Call& call);

// reduce.cpp
Tensor evaluate(const prim::Reduce& reduce, const Call& call);
Tensor evaluate(const prim::ArgReduce& reduce, const Call& call);
Tensor evaluate(const prim::CumulativeSum& sum, const Call& call);
Tensors evaluate(const prim::TopK& top, const Call& call);
Tensor evaluate(const prim::Softmax& softmax, const Call& call);

// detection.cpp
Tensors evaluate(const prim::NonMaxSuppression& settings, const Call& call);
Tensor evaluate(const prim::DetectionOutput& settings, const Call& call);
Tensors evaluate(const prim::Proposal& settings, const Call& call);

// sampling.cpp
Tensor evaluate(const prim::RoiPool& pool, const Call& call);
Tensor evaluate(const prim::RoiAlign& align, const Call& call);
Tensor evaluate(const prim::PositionSensitiveRoiPool& pool, const Call& call);
Tensor evaluate(const prim::GridSample& sample, const Call& call);

// sequence.cpp
Tensors evaluate(const prim::CtcGreedyDecode& decode, const Call& call);
Tensor evaluate(const prim::CtcLoss& loss, const Call& call);
Tensor evaluate(const prim::GatherTree& tree, const Call& call);
Tensor evaluate(const prim::SearchSorted& search, const Call& call);
Tensors evaluate(const prim::Unique& unique, const Call& call);

}  // namespace tl::runtime
