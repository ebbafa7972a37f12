#pragma once

#include <string_view>
#include <variant>

#include "program/primitives/control.h"
#include "program/primitives/detection.h"
#include "program/primitives/elementwise.h"
#include "program/primitives/movement.h"
#include "program/primitives/quantize.h"
#include "program/primitives/reduce.h"
#include "program/primitives/sequence.h"
#include "program/primitives/spatial.h"

namespace tl {

using Primitive =
    std::variant<prim::Unary, prim::Binary, prim::Clamp, prim::Select, prim::Convert, prim::Rescale, prim::FakeQuantize,
                 prim::Conv, prim::ConvTranspose, prim::MatMul, prim::Pool, prim::Resize, prim::RationalResize,
                 prim::Fourier, prim::ShapeOf, prim::Reshape, prim::Transpose, prim::Slice, prim::Concat, prim::Pad,
                 prim::Broadcast, prim::Tile, prim::Range, prim::Gather, prim::GatherElements, prim::GatherNd,
                 prim::ScatterElements, prim::ScatterNd, prim::NonZero, prim::Reduce, prim::ArgReduce,
                 prim::CumulativeSum, prim::TopK, prim::Softmax, prim::Branch, prim::While, prim::ReadState,
                 prim::WriteState, prim::Require, prim::Unknown, prim::NonMaxSuppression, prim::RoiPool, prim::RoiAlign,
                 prim::PositionSensitiveRoiPool, prim::GridSample, prim::DetectionOutput, prim::Proposal,
                 prim::CtcGreedyDecode, prim::CtcLoss, prim::GatherTree, prim::SearchSorted, prim::Unique>;

// The name of its struct.
std::string_view name_of(const Primitive& primitive);

}  // namespace tl
