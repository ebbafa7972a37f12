#include "analysis/support.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "analysis/registered_names.h"
#include "analysis/registration_match.h"
#include "core/error.h"

namespace tl {
namespace {

const Listing& operators_of(const Model& registrations) {
  for (const Listing& listing : registrations.listings()) {
    if (registrations[listing.key] == "operators") return listing;
  }
  fail_usage("support is judged against a list of operator registrations, and this is ",
             registrations[registrations.header.title]);
}

// The weaker of two operators that one node stands for.
NodeSupport weaker(NodeSupport first, NodeSupport second) {
  if (first.verdict == Verdict::listed && second.verdict == Verdict::listed)
    first.reason += concat("; ", second.reason);
  return second.verdict > first.verdict ? second : first;
}

class Registry {
 public:
  explicit Registry(const Model& registrations) : model_(registrations), rows_(model_[operators_of(model_).rows]) {
    for (std::uint32_t index = 0; index < rows_.size(); ++index) {
      entries_named_[find_attribute(model_[rows_[index]], "name")->text].push_back(index);
    }
  }

  NodeSupport judge(const RegisteredNames& names, const Signature& signature) {
    const std::vector<OperandType> result(signature.outputs.begin(),
                                          signature.outputs.begin() + (signature.outputs.empty() ? 0 : 1));
    if (names.own.empty()) return best_of(names.activation, signature, names);
    NodeSupport support = best_of(names.own, signature, names);
    // The bias is an operand of the kernel where that has a port for it, and otherwise an operator of its own.
    if (support.verdict != Verdict::listed && names.bias_input && *names.bias_input + 1 == signature.inputs.size()) {
      Signature unbiased = signature;
      Signature addition{result, result};
      addition.inputs.push_back(unbiased.inputs.back());
      unbiased.inputs.pop_back();
      support = weaker(best_of(names.own, unbiased, names), best_of(names.bias, addition, names));
    }
    return names.activation.empty() ? support : weaker(support, best_of(names.activation, {result, result}, names));
  }

 private:
  // Of all entries with one of the names. A model has many nodes, and few distinct questions.
  NodeSupport best_of(const std::vector<std::string>& alternatives, const Signature& signature,
                      const RegisteredNames& names) {
    std::string question = join(alternatives, " ");
    for (const OperandType& input : signature.inputs)
      question += concat(input.may_be_attribute ? '?' : ',', name_of(input.dtype));
    for (const OperandType& output : signature.outputs) question += concat('>', name_of(output.dtype));
    const auto [answer, is_new] = answers_.try_emplace(question);
    if (!is_new) return answer->second;

    std::optional<RegistrationMatch> best;
    for (const std::string& name : alternatives) {
      for (const std::uint32_t entry : entries_named_[name]) {
        RegistrationMatch match = match_registration(model_[rows_[entry]], signature, names.attribute_ports);
        match.support.entry = entry;
        if (!best ||
            std::pair(match.support.verdict, match.mismatches) < std::pair(best->support.verdict, best->mismatches)) {
          best = std::move(match);
        }
      }
    }
    return answer->second =
               best ? best->support
                    : NodeSupport{.verdict = Verdict::not_listed,
                                  .reason = concat("the file has no entry for ", join(alternatives, " or "))};
  }

  const Model& model_;
  std::span<const PackedAttributes> rows_;
  std::unordered_map<std::string, std::vector<std::uint32_t>> entries_named_;
  std::unordered_map<std::string, NodeSupport> answers_;
};

// Weights that are only stored in a narrower type are expanded before a float node computes.
Signature signature_of(const Model& model, const Node& node, const RegisteredNames& names) {
  Signature signature;
  for (const Port& port : model[node.outputs]) {
    if (port.value) signature.outputs.push_back({model[port.value].dtype});
  }
  const DType computed = signature.outputs.empty() ? DType::unknown : signature.outputs.front().dtype;
  const std::span<const Port> inputs = model[node.inputs];
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    if (!inputs[position].value) continue;
    const Value& value = model[inputs[position].value];
    const bool is_narrowed = value.is_constant && (!value.quantization.scales.empty() || value.dtype == DType::float16);
    signature.inputs.push_back({is_narrowed && is_real(computed) ? computed : value.dtype,
                                value.is_constant && std::ranges::contains(names.parameter_inputs, position)});
  }
  return signature;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"listed", "unknown", "not listed"};
  return names[std::to_underlying(verdict)];
}

std::vector<NodeSupport> support_of(const Model& model, const Catalog& catalog, const Model& registrations) {
  Registry registry(registrations);
  std::vector<NodeSupport> verdicts;
  for (std::uint32_t index = 0; index < model.nodes().size(); ++index) {
    const Node& node = model.nodes()[index];
    if (node.role != NodeRole::operation) continue;
    const std::optional<RegisteredNames> names = registered_names_of(model, node, catalog);
    verdicts.push_back(names
                           ? registry.judge(*names, signature_of(model, node, *names))
                           : NodeSupport{.reason = concat("no registered name is known for this ", model[node.type])});
    verdicts.back().node = {index};
  }
  return verdicts;
}

}  // namespace tl
