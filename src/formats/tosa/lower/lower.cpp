#include "formats/tosa/lower/lower.h"

#include <algorithm>
#include <unordered_map>

#include "formats/format.h"
#include "formats/tosa/elements.h"
#include "formats/tosa/lower/operands.h"
#include "formats/tosa/signatures.h"

namespace tl::tosa {
namespace {

std::vector<OperatorRule> all_rules() {
  std::vector<OperatorRule> rules;
  for (const OperatorRules family : {control_rules(), elementwise_rules(), movement_rules(), reduction_rules(),
                                     rescale_rules(), shape_rules(), spatial_rules()}) {
    rules.append_range(family);
  }
  return rules;
}

void require_plain_tensor(const Model& model, ValueId id) {
  const Value& value = model[id];
  const std::string_view type = tosa_type_of(model, id);
  if (type == shape_type) return;
  if (value.dtype == DType::unknown && value.type_name.empty()) fail_invalid("no tensor is named ", model[value.name]);
  if (!value.type_name.empty()) fail_unsupported("the element type ", type, " of ", model[value.id]);
  if (std::ranges::contains(model[value.shape], 0)) fail_invalid(model[value.id], " has an axis of size 0");
}

class ModelLowering {
 public:
  explicit ModelLowering(Lowering& lowering)
      : lowering_(lowering), document_(lowering.document()), model_(document_.model), signatures_(document_) {
    for (const OperatorRule& rule : all_rules()) rules_.emplace(rule.name, rule.lower);
  }

  void run() {
    lowering_.lower_model({
        .lower_node = [this](NodeLowering& n) { lower_node(n); },
        .stated_types_are_binding = true,
        .lower_free_value = [this](ValueId value) { return model_[value].is_state ? read_variable(value) : Var(); },
    });
  }

 private:
  // A variable is a tensor that any operator may read or write.
  void lower_node(NodeLowering& n) {
    const auto rule = rules_.find(n.type());
    if (rule == rules_.end()) n.refuse_operator();
    for (const Range<Port> ports : {n.node.inputs, n.node.outputs}) {
      for (const Port& port : model_[ports]) require_plain_tensor(model_, port.value);
    }
    if (const std::string& problem = signatures_.judge(n.node).problem; !problem.empty()) fail_invalid(problem);
    // What this graph wrote last may be stale: a branch or a loop may have written since.
    for (const Port& port : model_[n.node.inputs]) {
      if (model_[port.value].is_state) lowering_.bind(port.value, read_variable(port.value));
    }
    rule->second(n);
    for (std::size_t index = 0; index < n.output_count() && n.type() != "VARIABLE"; ++index) {
      const ValueId value = n.output_value(index);
      if (model_[value].is_state) n.b.write_state(model_[model_[value].id], n.output(index));
    }
  }

  Var read_variable(ValueId value) {
    Builder& b = lowering_.builder();
    const TensorType type = model_.type_of(value);
    const auto load = [&document = document_, value] { return document.format->read_constant(document, value); };
    return b.read_state(model_[model_[value].id], type,
                        model_[value].constant.length > 0 ? b.lazy_constant(type, load) : Var());
  }

  Lowering& lowering_;
  const Document& document_;
  const Model& model_;
  Signatures signatures_;
  std::unordered_map<std::string_view, void (*)(NodeLowering&)> rules_;
};

}  // namespace

void lower_model(Lowering& lowering) { ModelLowering(lowering).run(); }

std::vector<std::string> runnable_operators() {
  std::vector<std::string> names{"CONST", "CONST_SHAPE"};
  for (const OperatorRule& rule : all_rules()) names.emplace_back(rule.name);
  return names;
}

}  // namespace tl::tosa
