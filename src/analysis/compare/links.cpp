#include "analysis/compare/links.h"

#include <algorithm>
#include <functional>
#include <set>

namespace tl::compare {
namespace {

// A value with no link passes on only the latest, so that a long stretch without links takes no quadratic time.
constexpr std::size_t most_passed_on = 32;

}  // namespace

std::vector<ValueId> shown_values(const Flow& flow, const Fingerprints& prints) {
  std::vector<ValueId> values;
  for (ValueId value{0}; value.index < prints.size(); ++value.index) {
    if (prints[value.index]) values.push_back(value);
  }
  std::ranges::sort(values, {}, [&](ValueId value) { return std::pair(flow.position_of(value), value); });
  return values;
}

std::vector<Link> links_of(const Flow& b, std::span<const ValueId> values, const std::vector<ValueId>& partners) {
  std::vector<Link> links;
  std::vector<std::vector<std::uint32_t>> passed_on(partners.size());
  for (const ValueId value : values) {
    std::vector<std::uint32_t> sources;
    for (const ValueId input : b.live_inputs_of(b.producer_of(value)))
      sources.insert(sources.end(), passed_on[input.index].begin(), passed_on[input.index].end());
    std::ranges::sort(sources, std::greater());
    sources.erase(std::ranges::unique(sources).begin(), sources.end());
    if (partners[value.index]) {
      passed_on[value.index] = {static_cast<std::uint32_t>(links.size())};
      links.push_back({partners[value.index], value, std::move(sources)});
    } else {
      passed_on[value.index].assign_range(std::span(sources).first(std::min(sources.size(), most_passed_on)));
    }
  }
  return links;
}

std::vector<NodeId> layer_of(const Flow& flow, ValueId value, const std::vector<bool>& is_linked) {
  std::set<std::uint32_t> positions;
  for (std::vector<ValueId> waiting{value}; !waiting.empty();) {
    const NodeId node = flow.producer_of(waiting.back());
    waiting.pop_back();
    if (!node || !positions.insert(flow.position_of(node)).second) continue;
    for (const ValueId input : flow.live_inputs_of(node)) {
      if (!is_linked[input.index]) waiting.push_back(input);
    }
  }
  std::vector<NodeId> nodes;
  nodes.reserve(positions.size());
  for (const std::uint32_t position : positions) nodes.push_back(flow.order()[position]);
  return nodes;
}

}  // namespace tl::compare
