// One rule for each primitive, in the file of its family.
#pragma once

#include "program/rules/operands.h"

namespace tl::rules {

Types infer(const prim::Unary&, const Operands&);
Types infer(const prim::Binary&, const Operands&);
Types infer(const prim::Clamp&, const Operands&);
Types infer(const prim::Select&, const Operands&);
Types infer(const prim::Convert&, const Operands&);
Types infer(const prim::Rescale&, const Operands&);
Types infer(const prim::FakeQuantize&, const Operands&);

Types infer(const prim::Conv&, const Operands&);
Types infer(const prim::ConvTranspose&, const Operands&);
Types infer(const prim::MatMul&, const Operands&);
Types infer(const prim::Pool&, const Operands&);
Types infer(const prim::Resize&, const Operands&);
Types infer(const prim::RationalResize&, const Operands&);
Types infer(const prim::Fourier&, const Operands&);

Types infer(const prim::ShapeOf&, const Operands&);
Types infer(const prim::Reshape&, const Operands&);
Types infer(const prim::Transpose&, const Operands&);
Types infer(const prim::Slice&, const Operands&);
Types infer(const prim::Concat&, const Operands&);
Types infer(const prim::Pad&, const Operands&);
Types infer(const prim::Broadcast&, const Operands&);
Types infer(const prim::Tile&, const Operands&);
Types infer(const prim::Range&, const Operands&);
Types infer(const prim::Gather&, const Operands&);
Types infer(const prim::GatherElements&, const Operands&);
Types infer(const prim::GatherNd&, const Operands&);
Types infer(const prim::ScatterElements&, const Operands&);
Types infer(const prim::ScatterNd&, const Operands&);
Types infer(const prim::NonZero&, const Operands&);

Types infer(const prim::Reduce&, const Operands&);
Types infer(const prim::ArgReduce&, const Operands&);
Types infer(const prim::CumulativeSum&, const Operands&);
Types infer(const prim::TopK&, const Operands&);
Types infer(const prim::Softmax&, const Operands&);

Types infer(const prim::NonMaxSuppression&, const Operands&);
Types infer(const prim::RoiPool&, const Operands&);
Types infer(const prim::RoiAlign&, const Operands&);
Types infer(const prim::PositionSensitiveRoiPool&, const Operands&);
Types infer(const prim::GridSample&, const Operands&);
Types infer(const prim::DetectionOutput&, const Operands&);
Types infer(const prim::Proposal&, const Operands&);

Types infer(const prim::CtcGreedyDecode&, const Operands&);
Types infer(const prim::CtcLoss&, const Operands&);
Types infer(const prim::GatherTree&, const Operands&);
Types infer(const prim::SearchSorted&, const Operands&);
Types infer(const prim::Unique&, const Operands&);

}  // namespace tl::rules
