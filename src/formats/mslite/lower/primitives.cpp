#include "formats/mslite/lower/primitives.h"

#include "formats/mslite/container.h"
#include "formats/mslite/lower/old_operators.h"

namespace tl::mslite {

PrimitiveLowering::PrimitiveLowering() {
  for (const Rules family :
       {detection_rules(), elementwise_rules(), image_rules(), indexing_rules(), layer_rules(), movement_rules(),
        normalization_rules(), quantization_rules(), random_rules(), recurrent_rules(), reduction_rules(),
        shape_rules(), signal_rules(), sparse_rules(), tensor_list_rules()}) {
    for (const Rule& rule : family) rules_.emplace(rule.primitive, &rule);
  }
}

void PrimitiveLowering::lower(NodeLowering& n) {
  Translation current = n.version() == current_generation ? Translation{n.type()} : translate_old_operator(n);
  const auto rule = rules_.find(current.primitive);
  if (rule == rules_.end()) refuse_primitive(n);
  // It records the source framework's layout, or nothing. Each primitive has one layout of its own.
  n.ignore({"format"});
  Operation op(n, dynamic_, std::move(current.added_inputs));
  op.finish(rule->second->lower(op));
}

std::vector<std::string> PrimitiveLowering::names() const {
  std::vector<std::string> names = translated_old_operators();
  for (const auto& [name, rule] : rules_) names.emplace_back(name);
  return names;
}

}  // namespace tl::mslite
