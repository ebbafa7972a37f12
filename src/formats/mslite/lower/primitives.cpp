#include "formats/mslite/lower/primitives.h"

#include "formats/mslite/container.h"
#include "formats/mslite/lower/old_operators.h"
#include "formats/mslite/lower/tensor_lists.h"
#include "formats/mslite/lower/variables.h"

namespace tl::mslite {

PrimitiveLowering::PrimitiveLowering() {
  for (const Rules family : {custom_rules(), detection_rules(), elementwise_rules(), image_rules(), indexing_rules(),
                             layer_rules(), movement_rules(), normalization_rules(), quantization_rules(),
                             random_rules(), recurrent_rules(), reduction_rules(), retired_rules(), shape_rules(),
                             signal_rules(), sparse_rules(), tensor_list_rules(), variable_rules()}) {
    for (const Rule& rule : family) rules_.emplace(rule.primitive, &rule);
  }
}

void PrimitiveLowering::lower(NodeLowering& n) {
  Translation current = n.version() == current_generation ? Translation{n.type()} : translate_old_operator(n);
  const auto rule = rules_.find(current.primitive);
  if (rule == rules_.end()) refuse_primitive(n);
  // It records the source framework's layout, or nothing. Each primitive has one layout of its own.
  n.ignore({"format"});
  Operation op(n, hidden_, std::move(current.added_inputs));
  op.finish(rule->second->lower(op));
}

LoweringRules PrimitiveLowering::rules(Lowering& lowering) {
  const auto lower_free_value = [&lowering](ValueId value) {
    const Model& model = lowering.document().model;
    if (model[value].is_constant && model[value].is_state) return read_variable(lowering, value);
    return model[value].is_constant && is_tensor_list(model, value) ? stored_tensor_list(lowering, value) : Var{};
  };
  return {.lower_node = [this](NodeLowering& n) { lower(n); }, .lower_free_value = lower_free_value};
}

std::vector<std::string> PrimitiveLowering::names() const {
  std::vector<std::string> names = translated_old_operators();
  for (const auto& [name, rule] : rules_) names.emplace_back(name);
  return names;
}

}  // namespace tl::mslite
