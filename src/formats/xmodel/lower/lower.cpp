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

void lower_node(NodeLowering& n, std::span<const Rule> rules) {
  ignore_notes(n);
  if (const auto rule = std::ranges::find(rules, n.type(), &Rule::type); rule != rules.end()) {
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
  lowering.lower_model({.lower_node = [rules = all_rules()](NodeLowering& n) { lower_node(n, rules); }});
}

std::vector<std::string> runnable_operators() {
  std::vector<std::string> types{"const", "const-fix", "data", "data-fix"};
  for (const Rule& rule : all_rules()) types.emplace_back(rule.type);
  return types;
}

}  // namespace tl::xmodel
