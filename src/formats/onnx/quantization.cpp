#include "formats/onnx/quantization.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/error.h"
#include "formats/onnx/tensors.h"

namespace tl::onnx {
namespace {

constexpr std::int64_t most_scales = std::int64_t{1} << 20;
constexpr int result = -1;

// The input, or the result, whose scale is the input `scale`. Its zero point follows that.
struct QuantizedOperand {
  std::string_view type;
  int operand;
  std::uint32_t scale;
  std::int64_t axis = 0;
};

constexpr auto quantized_operands = std::to_array<QuantizedOperand>({
    {"QuantizeLinear", result, 1},
    {"DequantizeLinear", 0, 1},
    {"QLinearConv", 0, 1},
    {"QLinearConv", 3, 4},
    {"QLinearConv", result, 6},
    {"QLinearMatMul", 0, 1},
    {"QLinearMatMul", 3, 4, -1},
    {"QLinearMatMul", result, 6},
    {"QLinearAdd", result, 6},
    {"QLinearMul", result, 6},
    {"QLinearAveragePool", result, 3},
    {"QLinearGlobalAveragePool", result, 3},
    {"QLinearLeakyRelu", result, 3},
    {"QLinearSigmoid", result, 3},
    {"QLinearSoftmax", result, 3},
    {"QLinearConcat", result, 0},
    {"QGemm", result, 7},
});

// Their results are elements of their first input.
constexpr auto selecting_types =
    std::to_array<std::string_view>({"DepthToSpace", "Expand", "Flatten", "Gather", "Identity", "MaxPool", "Reshape",
                                     "Slice", "SpaceToDepth", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze"});

class Marker {
 public:
  explicit Marker(Document& document) : document_(document), model_(document.model) {}

  void mark(const Node& node, const QuantizedOperand& form) {
    const ValueId target = form.operand == result ? value_at(node.outputs, 0) : value_at(node.inputs, form.operand);
    const ValueId scale = value_at(node.inputs, form.scale);
    const ValueId zero_point = value_at(node.inputs, form.scale + 1);
    if (!target || !model_[target].quantization.scales.empty()) return;
    if (!is_at_hand(scale) || (zero_point && !is_at_hand(zero_point))) return;
    Quantization quantization = parameters_of(scale, zero_point);
    if (quantization.scales.count > 1) {
      const Attributes attributes = model_[node.attributes];
      const Literal* stated = find_attribute(attributes, "axis");
      const Literal* block = find_attribute(attributes, "block_size");
      const ValueId shaped = model_[target].has_rank ? target : value_at(node.inputs, 0);
      std::int64_t axis = stated != nullptr ? stated->integer : form.axis;
      if (axis < 0 && shaped) axis += model_[shaped].shape.count;
      if (axis < 0 || (block != nullptr && block->integer != 0)) return;
      quantization.axis = static_cast<std::int32_t>(axis);
    }
    model_[target].quantization = quantization;
  }

  void pass_on(const Node& node) {
    const ValueId input = value_at(node.inputs, 0);
    if (!input || model_[input].quantization.scales.count != 1) return;
    const std::uint32_t count = model_[node.type] == "Split" ? node.outputs.count : 1;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (const ValueId output = value_at(node.outputs, i)) model_[output].quantization = model_[input].quantization;
    }
  }

 private:
  ValueId value_at(Range<Port> ports, std::uint32_t index) const {
    return index < ports.count ? model_[ports][index].value : ValueId{};
  }

  // Opening a model reads nothing of its external data.
  bool is_at_hand(ValueId id) const {
    if (!id) return false;
    const Value& value = model_[id];
    const Dims dims = model_[value.shape];
    return value.is_constant && value.constant.source == 0 &&
           (dims.empty() || (dims.size() == 1 && dims[0] <= most_scales));
  }

  Tensor read(ValueId id) const {
    return read_tensor(document_, model_[id].dtype, *model_.type_of(id).shape, model_[id].constant);
  }

  Quantization parameters_of(ValueId scale, ValueId zero_point) {
    const auto [entry, is_new] = parameters_.try_emplace({scale, zero_point});
    if (!is_new) return entry->second;
    // A small file can name one long or sparse list again and again.
    constexpr std::int64_t most_scales_in_all = 1 << 23;
    for (const ValueId list : {scale, zero_point})
      elements_read_ += list ? element_count(model_[model_[list].shape]) : 0;
    if (elements_read_ > most_scales_in_all) return {};
    try {
      const std::vector<double> scales = read(scale).to_reals();
      std::vector<std::int64_t> zero_points =
          zero_point ? read(zero_point).to_integers() : std::vector<std::int64_t>{0};
      if (zero_points.size() == 1) zero_points.assign(scales.size(), std::int64_t{zero_points.front()});
      if (zero_points.size() != scales.size()) return {};
      entry->second = {.scales = model_.add_range(scales), .zero_points = model_.add_range(zero_points)};
    } catch (const Error&) {
      // The checks report a constant that cannot be read.
      return {};
    }
    return entry->second;
  }

  Document& document_;
  Model& model_;
  std::map<std::pair<ValueId, ValueId>, Quantization> parameters_;
  std::int64_t elements_read_ = 0;
};

}  // namespace

void mark_quantization(Document& document) {
  const Model& model = document.model;
  Marker marker(document);
  for (const Node& node : model.nodes()) {
    for (const QuantizedOperand& form : quantized_operands) {
      if (form.type == model[node.type]) marker.mark(node, form);
    }
    if (std::ranges::contains(selecting_types, model[node.type])) marker.pass_on(node);
  }
}

}  // namespace tl::onnx
