#include "formats/tflite/lower/lower.h"

#include <algorithm>
#include <unordered_map>

#include "formats/tflite/lower/rules.h"
#include "formats/tflite/lower/sequence.h"

namespace tl::tflite {
namespace {

using RuleIndex = std::unordered_map<std::string_view, const Rule*>;

RuleIndex index_rules() {
  RuleIndex index;
  for (const Rules family : {activation_rules(), binary_rules(), control_rules(), detection_rules(), indexing_rules(),
                             layer_rules(), lstm_rules(), movement_rules(), normalization_rules(), pooling_rules(),
                             recurrent_rules(), reduction_rules(), resize_rules(), unary_rules()}) {
    for (const Rule& rule : family) index.emplace(rule.name, &rule);
  }
  return index;
}

[[noreturn]] void refuse(const NodeLowering& n) {
  if (n.node.category != Category::custom) n.refuse_operator();
  if (n.type().starts_with("Flex")) fail_unsupported("the operator ", n.type(), " needs the whole of TensorFlow");
  fail_unsupported("the custom operator ", n.type(), " is not supported");
}

// A rule follows its inputs. A result of another type than the file states is a mixture that the rule does not know.
void require_stated_types(const NodeLowering& n) {
  for (std::size_t index = 0; index < n.output_count(); ++index) {
    if (!n.model[n.node.outputs][index].value || !n.output(index)) continue;
    const DType stated = n.stated_output_type(index).dtype;
    const DType given = n.b.dtype(n.output(index));
    if (stated == given || stated == DType::unknown || given == DType::unknown) continue;
    fail_unsupported(n.type(), " that gives ", name_of(stated), " for these inputs is not supported");
  }
}

bool has_complex(const Model& model, Range<Port> ports) {
  return std::ranges::any_of(model[ports], [&](const Port& port) {
    return port.value && class_of(model[port.value].dtype) == DTypeClass::complex;
  });
}

void lower_complex(NodeLowering& n) {
  const Rules rules = signal_rules();
  const auto rule = std::ranges::find(rules, n.type(), &Rule::name);
  if (rule == rules.end()) fail_unsupported(n.type(), " of complex values is not supported");
  // These values run in another shape than the one that is shown.
  if (n.lowering.purpose() == LoweringPurpose::shapes) throw NotKnown("the shapes of complex values are not inferred");
  rule->lower(n);
}

void lower_node(NodeLowering& n, const RuleIndex& rules) {
  if (has_complex(n.model, n.node.inputs) || has_complex(n.model, n.node.outputs)) return lower_complex(n);
  const auto rule = rules.find(n.type());
  if (rule == rules.end()) refuse(n);
  rule->second->lower(n);
  require_stated_types(n);
}

}  // namespace

void lower_model(Lowering& lowering) {
  const RuleIndex rules = index_rules();
  const Model& model = lowering.document().model;
  lowering.lower_model({
      .lower_node = [&](NodeLowering& n) { lower_node(n, rules); },
      .lower_free_value =
          [&](ValueId value) {
            if (!model[value].is_state) return Var{};
            return read_state_tensor(lowering, value, model.type_of(value).shape.value_or(Shape{}));
          },
  });
}

std::vector<std::string> runnable_operators() {
  RuleIndex rules = index_rules();
  for (const Rule& rule : signal_rules()) rules.emplace(rule.name, &rule);
  std::vector<std::string> names;
  for (const auto& [name, rule] : rules) names.emplace_back(name);
  return names;
}

}  // namespace tl::tflite
