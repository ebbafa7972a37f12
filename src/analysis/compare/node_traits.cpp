#include "analysis/compare/node_traits.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tl::compare {
namespace {

constexpr std::int64_t least_telling_weights = 8;

Category family_of(Category category) {
  // A dense layer may be spelled as a convolution.
  if (category == Category::matrix) return Category::convolution;
  return category == Category::normalization ? Category::elementwise : category;
}

void describe(const Side& side, NodeId id, NodeTraits& traits) {
  const Model& model = side.model;
  const Node& node = model[id];
  const Hash sort = mixed(std::to_underlying(node.role), side.flow.is_live(id) ? 1 : 0);
  traits.kind = mixed(sort, hash_of(model[node.type]));
  const bool is_known = node.category != Category::unknown && node.category != Category::custom;
  traits.family = is_known ? mixed(sort, std::to_underlying(family_of(node.category))) : traits.kind;
  traits.name = hash_of(model[node.id]);
  for (const Attribute& attribute : model[node.attributes]) {
    if (attribute.value.kind == Literal::Kind::graph) continue;
    traits.attributes += mixed(hash_of(attribute.name), hash_of(literal_text(attribute.value)));
  }
  traits.result_size = side.flow.size_of(side.flow.result_of(id));
  traits.live_inputs = side.flow.live_inputs_of(id).size();

  const std::vector<ValueId> weights = side.flow.weights_of(id);
  for (const ValueId constant : weights) traits.weights += side.digest_of(constant).elements;
  const ValueId largest = side.flow.largest_of(weights);
  if (!largest) return;
  const Digest& digest = side.digest_of(largest);
  traits.weight_count = side.flow.size_of(largest);
  traits.weight_magnitude = digest.magnitude;
  if (digest.is_readable && traits.weight_count >= least_telling_weights)
    traits.landmark = mixed(traits.family, digest.elements);
}

// An edge as its reader sees it. The operands of a sum may be swapped.
Hash edge_of(const Node& reader, std::size_t port) { return reader.category == Category::elementwise ? 0 : port + 1; }

// Calls `visit` with the position of each node that feeds this one, and the edge.
template <class Visit>
void for_each_feeder(const Flow& flow, std::uint32_t position, Visit visit) {
  const Node& node = flow.model[flow.order()[position]];
  const auto inputs = flow.model[node.inputs];
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    const NodeId producer = inputs[port].value ? flow.producer_of(inputs[port].value) : NodeId{};
    if (producer) visit(flow.position_of(producer), edge_of(node, port));
  }
}

void connect(const Flow& flow, std::vector<NodeTraits>& traits) {
  const auto outside = static_cast<std::uint32_t>(flow.order().size());
  const auto link = [&](std::uint32_t from, std::uint32_t to) {
    std::vector<std::uint32_t>& fed = traits[from].neighbours[1];
    if (!fed.empty() && fed.back() == to) return;
    fed.push_back(to);
    traits[to].neighbours[0].push_back(from);
  };
  for (std::uint32_t position = 0; position < outside; ++position) {
    const NodeId node = flow.order()[position];
    const std::vector<ValueId> inputs = flow.live_inputs_of(node);
    const bool reads_input = std::ranges::any_of(inputs, [&](ValueId input) { return !flow.producer_of(input); });
    if (reads_input || (inputs.empty() && flow.is_live(node))) link(outside, position);
    for_each_feeder(flow, position, [&](std::uint32_t feeder, Hash) { link(feeder, position); });
  }
  for (std::uint32_t position = 0; position < outside; ++position) {
    if (traits[position].neighbours[1].empty()) link(position, outside);
  }
}

void locate(const Flow& flow, std::vector<NodeTraits>& traits) {
  const auto count = static_cast<std::uint32_t>(flow.order().size());
  std::vector<Hash> before(count);
  std::vector<Hash> after(count);
  for (std::uint32_t position = 0; position < count; ++position) {
    Hash sum = 0;
    for_each_feeder(flow, position, [&](std::uint32_t feeder, Hash edge) { sum += mixed(before[feeder], edge); });
    before[position] = mixed(traits[position].kind, sum);
  }
  for (std::uint32_t position = count; position-- > 0;) {
    const Hash place = traits[position].place = mixed(before[position], after[position]);
    for_each_feeder(flow, position, [&](std::uint32_t feeder, Hash edge) { after[feeder] += mixed(place, edge); });
  }
}

}  // namespace

std::vector<NodeTraits> traits_of(const Side& side) {
  const auto order = side.flow.order();
  std::vector<NodeTraits> traits(order.size() + 1);
  for (std::size_t position = 0; position < order.size(); ++position) describe(side, order[position], traits[position]);
  connect(side.flow, traits);
  locate(side.flow, traits);
  return traits;
}

double likeness_of(const NodeTraits& a, const NodeTraits& b) {
  if (a.family != b.family && a.kind != b.kind) return 0;
  double likeness = a.kind == b.kind ? 4 : 1;
  if (a.result_size >= 0 && b.result_size >= 0) likeness += a.result_size == b.result_size ? 2 : -1.5;
  if (a.live_inputs != b.live_inputs) likeness -= 3;
  if (a.attributes == b.attributes) likeness += 1;
  if (a.kind != b.kind && (a.weight_count > 1) != (b.weight_count > 1)) likeness -= 3;
  if (a.name == b.name) likeness += 2;
  if (a.weight_count > 0 && a.weight_count == b.weight_count) {
    const bool are_near = std::abs(a.weight_magnitude - b.weight_magnitude) <= 0.01 * a.weight_magnitude;
    likeness += are_near ? 5 : 2;
  }
  return likeness;
}

}  // namespace tl::compare
