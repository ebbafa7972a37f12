#include "formats/onnx/lower/lower.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "formats/onnx/graph_reader.h"
#include "formats/onnx/lower/rules.h"

namespace tl::onnx {
namespace {

using RuleMap = std::unordered_map<std::string_view, void (*)(NodeLowering&)>;

RuleMap all_rules() {
  RuleMap map;
  for (const Rules table :
       {attention_rules(), cast_rules(), control_rules(), convolution_rules(), detection_rules(), elementwise_rules(),
        indexing_rules(), loss_rules(), matrix_rules(), normalization_rules(), pooling_rules(), quantized_rules(),
        recurrent_rules(), reduction_rules(), resize_rules(), sampling_rules(), shape_rules(), signal_rules()}) {
    for (const Rule& rule : table) map.emplace(rule.name, rule.lower);
  }
  return map;
}

class ModelLowering {
 public:
  ModelLowering(const Document& document, Lowering& lowering)
      : document_(document), model_(document.model), lowering_(lowering) {}

  void run() {
    const std::int64_t opset = oldest_opset();
    if (lowering_.purpose() == LoweringPurpose::run && opset < oldest_runnable_opset) {
      fail_unsupported("a model of opset ", opset, " is only shown; those of opset ", oldest_runnable_opset,
                       " and later run");
    }
    lowering_.lower_model({.lower_node = [this](NodeLowering& n) { lower_node(n); }});
  }

 private:
  std::int64_t oldest_opset() const {
    std::int64_t oldest = oldest_runnable_opset;
    for (const Node& node : model_.nodes()) {
      // Not has never had a second version, so its models name opset 1.
      if (model_[node.type] != "Not") oldest = std::min(oldest, standard_opset(model_[node.version]).value_or(oldest));
    }
    return oldest;
  }

  void lower_node(NodeLowering& n) {
    const OperatorDefinition* definition = document_.definition_of(n.node);
    if (definition == nullptr) return call_function(n);
    const auto rule = rules_.find(definition->name);
    if (rule == rules_.end()) n.refuse_operator();
    if (n.version().empty()) fail_invalid("the model does not import the operator set of ", n.type());
    if (is_in_function_) {
      Attributes attributes = resolved_attributes(n.node);
      complete_attributes(attributes, *definition, document_.catalog.version_index(n.version()));
      n.replace_attributes(std::move(attributes));
    }
    try {
      rule->second(n);
    } catch (const Error& error) {
      // The rules know the early opsets only where that is enough for shapes.
      if (opset_of(n) < oldest_runnable_opset && error.kind() == ErrorKind::invalid) throw NotKnown(error.cause());
      throw;
    }
  }

  // A reference to an attribute that the call leaves out leaves its own attribute out.
  Attributes resolved_attributes(const Node& node) const {
    Attributes resolved;
    for (Attribute& attribute : model_[node.attributes]) {
      const std::optional<std::string_view> name = referenced_name(attribute);
      const Literal* value = name ? find_attribute(arguments_, *name) : &attribute.value;
      if (value == nullptr || value->kind == Literal::Kind::none) continue;
      resolved.push_back({attribute.name, *value, attribute.is_default && !name});
    }
    return resolved;
  }

  void call_function(NodeLowering& n) {
    const Attributes notes = model_[n.node.annotations];
    const Literal* function = find_attribute(notes, function_annotation);
    if (function == nullptr || function->kind != Literal::Kind::graph) n.refuse_operator();
    const GraphId body{static_cast<std::uint32_t>(function->integer)};

    Attributes arguments = resolved_attributes(n.node);
    const Attributes body_notes = model_[model_[body].annotations];
    if (const Literal* parameters = find_attribute(body_notes, parameters_annotation)) {
      arguments.append_range(parameters->fields);
      for (const Attribute& parameter : parameters->fields) n.find(parameter.name);
    }
    Vars inputs(std::max(n.node.inputs.count, model_[body].inputs.count));
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = n.optional_input(i);

    struct Call {
      ModelLowering& owner;
      Attributes outer_arguments;
      bool was_in_function = std::exchange(owner.is_in_function_, true);

      ~Call() {
        owner.arguments_ = std::move(outer_arguments);
        owner.is_in_function_ = was_in_function;
      }
    };
    const Call call{*this, std::exchange(arguments_, std::move(arguments))};
    n.set_outputs(lowering_.lower_graph(body, inputs));
  }

  const Document& document_;
  const Model& model_;
  Lowering& lowering_;
  const RuleMap rules_ = all_rules();
  bool is_in_function_ = false;
  Attributes arguments_;  // Of the innermost call, and then its function's defaults.
};

}  // namespace

void lower(const Document& document, Lowering& lowering) { ModelLowering(document, lowering).run(); }

std::vector<std::string> runnable_operators() {
  std::vector<std::string> names;
  for (const auto& [name, rule] : all_rules()) names.emplace_back(name);
  return names;
}

}  // namespace tl::onnx
