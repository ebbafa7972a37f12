#include "program/program.h"

#include <array>

namespace tl {

std::string_view name_of(const Primitive& primitive) {
  static constexpr auto names = std::to_array<std::string_view>({"Unary",
                                                                 "Binary",
                                                                 "Clamp",
                                                                 "Select",
                                                                 "Convert",
                                                                 "Rescale",
                                                                 "FakeQuantize",
                                                                 "Conv",
                                                                 "ConvTranspose",
                                                                 "MatMul",
                                                                 "Pool",
                                                                 "Resize",
                                                                 "RationalResize",
                                                                 "Fourier",
                                                                 "ShapeOf",
                                                                 "Reshape",
                                                                 "Transpose",
                                                                 "Slice",
                                                                 "Concat",
                                                                 "Pad",
                                                                 "Broadcast",
                                                                 "Tile",
                                                                 "Range",
                                                                 "Gather",
                                                                 "GatherElements",
                                                                 "GatherNd",
                                                                 "ScatterElements",
                                                                 "ScatterNd",
                                                                 "NonZero",
                                                                 "Reduce",
                                                                 "ArgReduce",
                                                                 "CumulativeSum",
                                                                 "TopK",
                                                                 "Softmax",
                                                                 "Branch",
                                                                 "While",
                                                                 "ReadState",
                                                                 "WriteState",
                                                                 "Require",
                                                                 "Unknown",
                                                                 "NonMaxSuppression",
                                                                 "RoiPool",
                                                                 "RoiAlign",
                                                                 "PositionSensitiveRoiPool",
                                                                 "GridSample",
                                                                 "DetectionOutput",
                                                                 "Proposal",
                                                                 "CtcGreedyDecode",
                                                                 "CtcLoss",
                                                                 "GatherTree",
                                                                 "SearchSorted",
                                                                 "Unique"});
  static_assert(names.size() == std::variant_size_v<Primitive>);
  return names[primitive.index()];
}

std::vector<prim::BlockIndex> blocks_of(const Primitive& primitive) {
  if (const auto* branch = std::get_if<prim::Branch>(&primitive)) return branch->blocks;
  if (const auto* loop = std::get_if<prim::While>(&primitive)) return {loop->condition, loop->body};
  return {};
}

}  // namespace tl
