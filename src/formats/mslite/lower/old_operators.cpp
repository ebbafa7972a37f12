#include "formats/mslite/lower/old_operators.h"

#include <algorithm>
#include <array>

#include "formats/mslite/container.h"
#include "formats/mslite/lower/operation.h"

namespace tl::mslite {
namespace {

struct Counterpart {
  std::string_view old_name;
  std::string_view primitive;
  std::string_view inputs;  // The attributes that became its inputs, from the second on.
};

constexpr auto counterparts = std::to_array<Counterpart>({
    {"Add", "AddFusion"},
    {"Adder", "AdderFusion"},
    {"ArgMax", "ArgMaxFusion"},
    {"ArgMin", "ArgMinFusion"},
    {"Cast", "Cast", "dstT"},
    {"Conv2D", "Conv2DFusion"},
    {"DeConv2D", "Conv2dTransposeFusion"},
    {"DeDepthwiseConv2D", "Conv2dTransposeFusion"},
    {"DepthwiseConv2D", "Conv2DFusion"},
    {"Div", "DivFusion"},
    {"EmbeddingLookup", "EmbeddingLookupFusion"},
    {"Exp", "ExpFusion"},
    {"ExpandDims", "ExpandDims", "dim"},
    {"Fill", "Fill", "dims"},
    {"Gather", "Gather", "indices axis"},
    {"GeLU", "Activation"},
    {"Identity", "Depend"},
    {"L2Norm", "L2NormalizeFusion"},
    {"LayerNorm", "LayerNormFusion"},
    {"LeakyReLU", "LeakyRelu"},
    {"LocalResponseNormalization", "LRN"},
    {"Lstm", "LSTM"},
    {"MatMul", "MatMulFusion"},
    {"Mean", "ReduceFusion", "axis"},
    {"Mul", "MulFusion"},
    {"Nchw2Nhwc", "FormatTranspose"},
    {"Nhwc2Nchw", "FormatTranspose"},
    {"PReLU", "PReLUFusion", "slope"},
    {"Pad", "PadFusion"},
    {"Permute", "Transpose", "order"},
    {"Pooling", "MaxPoolFusion"},
    {"Power", "PowFusion", "power"},
    {"Reduce", "ReduceFusion", "axes"},
    {"Reshape", "Reshape", "shape"},
    {"Reverse", "ReverseV2"},
    {"Scale", "ScaleFusion"},
    {"Slice", "SliceFusion", "begin size"},
    {"SoftMax", "Softmax"},
    {"StridedSlice", "StridedSlice", "begin end stride"},
    {"Sub", "SubFusion"},
    {"Tile", "TileFusion", "multiples"},
    {"TopK", "TopKFusion", "k"},
    {"Transpose", "Transpose", "perm"},
    {"UnsortedSegmentSum", "UnsortedSegmentSum", "segments numSegments"},
});

// These kept their names and their inputs.
constexpr std::string_view unchanged =
    "Abs Activation AddN All Assert Assign AssignAdd AudioSpectrogram BatchNorm BatchToSpace BatchToSpaceND BiasAdd "
    "BroadcastTo Ceil Clip Concat ConstantOfShape Cos Crop Depend DepthToSpace DetectionPostProcess Dropout Eltwise "
    "Elu Equal FakeQuantWithMinMaxVars FftImag FftReal Flatten Floor FloorDiv FloorMod FullConnection FusedBatchNorm "
    "GatherNd Greater GreaterEqual InstanceNorm Less LessEqual Log LogicalAnd LogicalNot LogicalOr LpNormalization "
    "Maximum Mfcc Minimum Mod Neg NonMaxSuppression NotEqual OneHot OnesLike PriorBox QuantDTypeCast ROIPooling Range "
    "Rank RealDiv Reciprocal Resize ReverseSequence Rfft Round Rsqrt Select Shape Sin SpaceToBatch SpaceToBatchND "
    "SpaceToDepth SparseToDense Split Sqrt Square SquaredDifference Squeeze Stack TensorListFromTensor "
    "TensorListGetItem TensorListReserve TensorListSetItem TensorListStack Unique Unsqueeze Unstack Where ZerosLike";

// Where a name changed by more than its spelling. Several old attributes make one list.
struct Renaming {
  std::string_view name;
  std::string_view old_names;
};

constexpr auto renamings = std::to_array<Renaming>({
    {"activation_type", "type"},
    {"axis", "splitDim"},
    {"batch_dim", "batchAxis"},
    {"bidirectional", "bidirection"},
    {"block_size", "blockShape"},
    {"dilation", "dilateH dilateW"},
    {"kernel_size", "kernelH kernelW"},
    {"kernel_size", "windowH windowW"},
    {"pad", "padUp padDown padLeft padRight"},
    {"pad_list", "padUp padDown padLeft padRight"},
    {"scale", "hScale wScale xScale yScale"},
    {"seq_dim", "seqAxis"},
    {"shape", "dst_shape"},
    {"stride", "strideH strideW"},
    {"strides", "strideH strideW"},
});

// What the operands' shapes and types say too.
constexpr std::string_view redundant =
    "N axisType broadcast channelIn channelMultiplier channelOut hasBias isScale n num numberSplit outType spatial "
    "srcT validateIndices";

class Translator {
 public:
  Translator(NodeLowering& node, const Counterpart& counterpart)
      : n_(node), old_(node.model[node.node.attributes]), result_{counterpart.primitive} {
    add_inputs(counterpart.inputs);
    state_special_cases();
    const Catalog& catalog = n_.lowering.document().catalog;
    for (const AttributeDefinition& wanted :
         catalog.find(result_.primitive, catalog.version_index(current_generation))->attributes) {
      if (find_attribute(new_, wanted.name) == nullptr) translate(wanted);
    }
    for (const std::string_view name : split(redundant, ' ')) take(name);
    // What is left keeps its name, so that a stored value which no rule reads is refused.
    new_.insert(new_.end(), old_.begin(), old_.end());
    n_.replace_attributes(std::move(new_));
  }

  Translation result() && { return std::move(result_); }

 private:
  // keep_dims finds keepDims.
  std::optional<Attribute> take(std::string_view name) {
    const auto bare = [](std::string_view text) {
      std::string letters = lower_case(text);
      std::erase(letters, '_');
      return letters;
    };
    const auto found = std::ranges::find(old_, bare(name), [&](const Attribute& old) { return bare(old.name); });
    if (found == old_.end()) return {};
    Attribute taken = std::move(*found);
    old_.erase(found);
    return taken;
  }

  // Some converters already wrote the inputs, and they count.
  void add_inputs(std::string_view attributes) {
    std::size_t position = 1;
    for (const std::string_view name : split(attributes, ' ')) {
      const bool is_needed = position++ == n_.input_count() + result_.added_inputs.size();
      if (!take(name) || !is_needed) continue;
      const bool are_reals = name == "slope" || name == "power";
      const std::vector<double> reals = n_.reals(name);
      result_.added_inputs.push_back(are_reals
                                         ? n_.b.constant(Tensor::of_reals(DType::float32, {std::ssize(reals)}, reals))
                                         : n_.b.list(n_.integers(name)));
    }
  }

  void state(std::string_view name, Literal value) { new_.push_back({std::string(name), std::move(value)}); }
  void state_symbol(std::string_view name, std::string_view symbol) { state(name, Literal::of_symbol(symbol)); }

  void state_special_cases() {
    const std::string_view type = n_.type();
    if (type == "Pooling" && take("poolingMode") && n_.text("poolingMode") == "MEAN_POOLING") {
      result_.primitive = "AvgPoolFusion";
    }
    if (type == "Nchw2Nhwc") state_symbol("src_format", "NCHW");
    if (type == "Nhwc2Nchw") state_symbol("dst_format", "NCHW");
    if (type == "GeLU") state_symbol("activation_type", "GELU");
    if (type == "TopK") state("axis", Literal::of_integer(-1));
    if (type == "BiasAdd") take("axis");
    if (type == "Dropout") take("ratio");
    if (type == "Where") take("condition");
    // Its pads belong in pad_list.
    if (result_.primitive == "Conv2dTransposeFusion") state("pad", Literal::of_list({}));
    if (type == "Reduce" && take("keepDims")) state("keep_dims", Literal::of_boolean(n_.integer("keepDims") != 0));
    if (type == "LayerNorm" && take("normalizedShape")) {
      const Literal first_axis = Literal::of_integer(-std::ssize(n_.integers("normalizedShape")));
      state("begin_norm_axis", first_axis);
      state("begin_params_axis", first_axis);
    }
    if (take("padMode")) {
      const std::string mode = n_.text("padMode");
      state_symbol("pad_mode", mode == "NOTSET" || mode == "CAFFE" ? "PAD" : mode == "SAME_UPPER" ? "SAME" : mode);
    }
    if (take("alignCorners") && take("coordinateTransformMode")) {
      const std::string mode = n_.boolean("alignCorners") ? "ALIGN_CORNERS" : n_.text("coordinateTransformMode");
      state_symbol("coordinate_transform_mode", mode == "COMMON" ? "ASYMMETRIC" : mode);
    }
  }

  std::optional<Attribute> take_all(std::string_view names) {
    Attributes parts;
    for (const std::string_view name : split(names, ' ')) {
      std::optional<Attribute> part = take(name);
      if (!part) return {};
      parts.push_back(std::move(*part));
    }
    if (parts.size() == 1) return parts[0];
    Attribute list{.value = Literal::of_list({})};
    for (const Attribute& part : parts) list.value.items.push_back(part.value);
    return list;
  }

  void translate(const AttributeDefinition& wanted) {
    std::optional<Attribute> found = take(wanted.name);
    for (const Renaming& renaming : renamings) {
      if (!found && renaming.name == wanted.name) found = take_all(renaming.old_names);
    }
    if (found) {
      new_.push_back({wanted.name, std::move(found->value), found->is_default});
    } else if (wanted.default_value) {
      new_.push_back({wanted.name, *wanted.default_value, true});
    }
  }

  NodeLowering& n_;
  Attributes old_;
  Attributes new_;
  Translation result_;
};

}  // namespace

Translation translate_old_operator(NodeLowering& n) {
  if (std::ranges::contains(retired_rules(), n.type(), &Rule::primitive)) return {n.type()};
  const auto changed = std::ranges::find(counterparts, n.type(), &Counterpart::old_name);
  if (changed != counterparts.end()) return Translator(n, *changed).result();
  if (!std::ranges::contains(split(unchanged, ' '), n.type())) refuse_primitive(n);
  return Translator(n, {n.type(), n.type()}).result();
}

std::vector<std::string> translated_old_operators() {
  std::vector<std::string> names;
  for (const std::string_view name : split(unchanged, ' ')) names.emplace_back(name);
  for (const Counterpart& counterpart : counterparts) names.emplace_back(counterpart.old_name);
  return names;
}

}  // namespace tl::mslite
