#include "formats/xmodel/lower/lower.h"

#include <algorithm>

#include "formats/xmodel/decode.h"
#include "formats/xmodel/lower/rules.h"

namespace tl::xmodel {
namespace {

std::vector<Rule> all_rules() {
  std::vector<Rule> rules;
  for (const std::span<const Rule> family : {arithmetic_rules(), movement_rules(), spatial_rules()}) {
    rules.insert(rules.end(), family.begin(), family.end());
  }
  return rules;
}

// The quantisers leave notes of their own on operators. XIR reads none of them.
void ignore_notes(NodeLowering& n) {
  n.ignore({"device", "workload", "workload_on_arch", "bias_term", "in_dim", "out_dim", "trainable", "name", "dtype"});
  for (const Attribute& attribute : n.model[n.node.attributes]) {
    if (attribute.name.starts_with("quant_")) n.find(attribute.name);
  }
}

// Early releases gave some operators other attributes under the same name.
void require_present_definition(const NodeLowering& n, const Catalog& present) {
  const OperatorDefinition& own = *n.lowering.document().definition_of(n.node);
  for (const AttributeDefinition& needed : present.find(n.type(), 0)->attributes) {
    const AttributeDefinition* defined = own.find_attribute(needed.name, 0);
    const bool is_alike = defined != nullptr && defined->type.element == needed.type.element;
    if (needed.is_required && !is_alike && (defined != nullptr || !n.has(needed.name))) {
      fail_unsupported("the file defines ", n.type(), " as an early release of XIR did, without today's ", needed.name);
    }
  }
}

void lower_node(NodeLowering& n, std::span<const Rule> rules, const Catalog& present) {
  ignore_notes(n);
  if (const auto rule = std::ranges::find(rules, n.type(), &Rule::type); rule != rules.end()) {
    require_present_definition(n, present);
    n.set_output(rule->lower(n));
  } else if (n.lowering.purpose() == LoweringPurpose::shapes && n.type().ends_with("d-fix") &&
             n.type().contains("conv")) {
    n.set_output(outline_fixed_convolution(n));
  } else {
    n.refuse_operator();
  }
}

}  // namespace

void lower(const Document& document, Lowering& lowering) {
  if (lowering.purpose() == LoweringPurpose::run && is_compiled(document.model)) {
    fail_unsupported(
        "this xmodel is compiled, and DPU code cannot be run here; the quantiser's output that it was compiled from "
        "(*_int.xmodel) can");
  }
  lowering.lower_model({.lower_node = [rules = all_rules(), present = load_catalog("xir")](NodeLowering& n) {
    lower_node(n, rules, present);
  }});
}

std::vector<std::string> runnable_operators() {
  std::vector<std::string> types{"const", "const-fix", "data", "data-fix"};
  for (const Rule& rule : all_rules()) types.emplace_back(rule.type);
  return types;
}

}  // namespace tl::xmodel
