#include <algorithm>
#include <unordered_map>

#include "analysis/compare/pair_values.h"

namespace tl::compare {
namespace {

// The operand in the same place of the counterpart of the first node that reads it.
ValueId counterpart_of(const Comparison& comparison, ValueId input) {
  const auto readers = comparison.b.flow.readers_of(input);
  if (readers.empty()) return {};
  const NodePair nodes{comparison.matches.in_a[readers[0].index], readers[0]};
  if (!comparison.is_same_operator(nodes)) return {};
  const auto in_a = comparison.a.model[comparison.a.model[nodes.a].inputs];
  const auto in_b = comparison.b.model[comparison.b.model[nodes.b].inputs];
  const auto port = static_cast<std::size_t>(std::ranges::find(in_b, input, &Port::value) - in_b.begin());
  return port < in_a.size() ? in_a[port].value : ValueId{};
}

}  // namespace

std::vector<ValueId> pair_inputs(const Comparison& comparison) {
  const Model& a = comparison.a.model;
  const Model& b = comparison.b.model;
  const auto in_a = a[a.graphs()[0].inputs];
  const auto in_b = b[b.graphs()[0].inputs];
  std::unordered_map<std::string_view, ValueId> by_name;
  std::vector<bool> is_free(a.values().size());
  for (const ValueId input : in_a) {
    by_name[a[a[input].id]] = input;
    for (const Text alias : a[a[input].aliases]) by_name.emplace(a[alias], input);
    is_free[input.index] = true;
  }
  const auto namesake_of = [&](ValueId input) {
    const auto found = by_name.find(b[b[input].id]);
    return found == by_name.end() ? ValueId{} : found->second;
  };

  std::vector<ValueId> partners(in_b.size());
  const auto take = [&](const auto& choose) {
    for (std::size_t i = 0; i < in_b.size(); ++i) {
      const ValueId choice = partners[i] ? ValueId{} : choose(in_b[i]);
      if (!choice || !is_free[choice.index]) continue;
      partners[i] = choice;
      is_free[choice.index] = false;
    }
  };
  if (std::ranges::all_of(in_b, [&](ValueId input) { return static_cast<bool>(namesake_of(input)); }))
    take(namesake_of);
  take([&](ValueId input) { return counterpart_of(comparison, input); });
  take(namesake_of);
  for (const bool needs_same_size : {true, false}) {
    take([&](ValueId input) {
      const auto found = std::ranges::find_if(in_a, [&](ValueId other) {
        return is_free[other.index] &&
               (!needs_same_size || comparison.a.flow.size_of(other) == comparison.b.flow.size_of(input));
      });
      return found == in_a.end() ? ValueId{} : *found;
    });
  }
  return partners;
}

}  // namespace tl::compare
