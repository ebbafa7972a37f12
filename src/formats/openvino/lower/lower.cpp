#include "formats/openvino/lower/lower.h"

#include <algorithm>
#include <unordered_map>

#include "formats/format.h"
#include "formats/openvino/layer_reader.h"
#include "formats/openvino/lower/operands.h"
#include "formats/openvino/lower/rules.h"
#include "formats/openvino/lower/state.h"

namespace tl::openvino {
namespace {

using RuleMap = std::unordered_map<std::string_view, void (*)(NodeLowering&)>;

RuleMap map_of(std::initializer_list<Rules> tables) {
  RuleMap map;
  for (const Rules table : tables) {
    for (const Rule& rule : table) map.emplace(rule.name, rule.lower);
  }
  return map;
}

RuleMap opset_rules() {
  return map_of({
      control_rules(),
      convolution_rules(),
      detection_rules(),
      elementwise_rules(),
      embedding_rules(),
      image_rules(),
      indexing_rules(),
      matrix_rules(),
      pooling_rules(),
      prior_box_rules(),
      recurrent_rules(),
      reduction_rules(),
      region_rules(),
      sequence_rules(),
      shape_rules(),
      signal_rules(),
      state_rules(),
      suppression_rules(),
  });
}

// For the layers of IR 2 to 7. One that has no rule here takes that of the opsets, if the catalog has one definition
// for both.
RuleMap legacy_layer_rules() {
  return map_of(
      {legacy_arithmetic_rules(), legacy_movement_rules(), legacy_window_rules(), memory_rules(), recurrent_rules()});
}

// Any other layer marked `extension` is somebody's own, whatever its name.
bool was_extension(std::string_view name) {
  return name == "GRUCell" || name == "RNNCell" || name == "Proposal" || name == "Bucketize" ||
         name.starts_with("ExperimentalDetectron");
}

class NetLowering {
 public:
  NetLowering(const Document& document, Lowering& lowering)
      : document_(document), model_(document.model), lowering_(lowering) {}

  void run() {
    if (lowering_.purpose() == LoweringPurpose::run && find_attribute(model_[model_.header.metadata], "pre-process")) {
      fail_unsupported("the model's <pre-process> section is not applied");
    }
    const GraphId entry{0};
    lowering_.begin({.lower_node = [this](NodeLowering& n) { rule_for(n)(n); },
                     .lower_free_value = [this](ValueId value) { return widened_constant(value); }});
    for (const ValueId input : model_[model_[entry].inputs]) {
      const Var given = lowering_.variable_of(input);
      if (is_widened(input)) lowering_.bind(input, to_working_type(lowering_, given));
    }
    lowering_.lower_nodes(entry);
    write_states(lowering_);
    // Before IR 11, OpenVINO gives half-precision outputs as float32.
    const bool rounds_outputs = model_[model_.header.version] == "11";
    Vars results;
    for (const ValueId output : model_[model_[entry].outputs]) {
      const Var result = lowering_.variable_of(output);
      const bool is_half = rounds_outputs && is_widened(output) && lowering_.builder().dtype(result) == DType::float32;
      results.push_back(is_half ? lowering_.builder().convert(result, model_[output].dtype) : result);
    }
    lowering_.end(std::move(results));
  }

 private:
  bool is_widened(ValueId value) const { return working_type(lowering_, model_[value].dtype) != model_[value].dtype; }

  Var widened_constant(ValueId value) {
    if (!model_[value].is_constant || !is_widened(value)) return {};
    Var& constant = widened_constants_[value.index];
    if (!constant) {
      constant = lowering_.builder().lazy_constant(
          {DType::float32, model_.type_of(value).shape}, [&document = document_, value] {
            return document.format->read_constant(document, value).converted(DType::float32);
          });
    }
    return constant;
  }

  RuleMap::mapped_type rule_for(const NodeLowering& n) const {
    const OperatorDefinition* definition = document_.definition_of(n.node);
    if (definition == nullptr) n.refuse_operator();
    if (n.version() == legacy_version) {
      if (const auto own = legacy_rules_.find(definition->name); own != legacy_rules_.end()) return own->second;
      if (!definition->versions.contains(0) || !definition->versions.contains(1)) n.refuse_operator();
    } else {
      const bool is_listed = std::ranges::contains(document_.catalog.family().versions, n.version());
      const bool is_standard =
          is_listed || (!n.version().starts_with("opset") && opset_of(n) > 0 && was_extension(definition->name));
      if (!is_standard) fail_unsupported(n.type(), " of the operator set \"", n.version(), "\" cannot be run");
    }
    const auto found = rules_.find(definition->name);
    if (found == rules_.end()) n.refuse_operator();
    return found->second;
  }

  const Document& document_;
  const Model& model_;
  Lowering& lowering_;
  const RuleMap rules_ = opset_rules();
  const RuleMap legacy_rules_ = legacy_layer_rules();
  std::unordered_map<std::uint32_t, Var> widened_constants_;
};

}  // namespace

void lower_net(const Document& document, Lowering& lowering) { NetLowering(document, lowering).run(); }

std::vector<std::string> runnable_layers() {
  std::vector<std::string> names{"Constant", "Input", "Parameter", "Result"};
  RuleMap rules = opset_rules();
  rules.merge(legacy_layer_rules());
  for (const auto& [name, rule] : rules) names.emplace_back(name);
  return names;
}

}  // namespace tl::openvino
