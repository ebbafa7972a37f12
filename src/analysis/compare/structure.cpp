#include "analysis/compare/structure.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "analysis/compare/overlay.h"
#include "core/text.h"

namespace tl::compare {
namespace {

constexpr std::size_t longest_text = 120;
constexpr double usual_attribute_tolerance = 1e-6;

// Scales and epsilons are tiny by nature, so no absolute tolerance applies.
bool are_near(double a, double b, const Tolerances& tolerances) {
  const double error = error_between(a, b);
  return error == 0 ||
         (std::isfinite(error) && error <= tolerances.relative.value_or(usual_attribute_tolerance) * std::abs(a));
}

bool are_near(const Literal& a, const Literal& b, const Tolerances& tolerances) {
  using enum Literal::Kind;
  const auto number_of = [](const Literal& x) { return x.is_real() ? x.real : static_cast<double>(x.integer); };
  const auto is_number = [](const Literal& x) { return x.is_real() || x.kind == integer; };
  if (is_number(a) && is_number(b) && (a.is_real() || b.is_real()))
    return are_near(number_of(a), number_of(b), tolerances);
  if (a.kind != b.kind) return literal_text(a) == literal_text(b);
  if (a.kind == graph) return true;  // Its nodes are compared for themselves.
  if (a.kind == symbol) return a.text == b.text;
  if (a.kind != list && a.kind != map) return a == b;
  const auto is_near = [&](const Literal& x, const Literal& y) { return are_near(x, y, tolerances); };
  return std::ranges::equal(a.items, b.items, is_near) &&
         std::ranges::equal(a.fields, b.fields, [&](const Attribute& x, const Attribute& y) {
           return x.name == y.name && is_near(x.value, y.value);
         });
}

std::string text_of(const Attribute* attribute) {
  return attribute == nullptr ? "none" : shortened(literal_text(attribute->value), longest_text);
}

std::string quantization_text(const Model& model, const Quantization& quantization, std::size_t channel) {
  if (quantization.scales.empty()) return "not quantised";
  channel = std::min<std::size_t>(channel, quantization.scales.count - 1);
  std::string text = concat("scale ", static_cast<float>(model[quantization.scales][channel]), ", zero point ",
                            model[quantization.zero_points][channel]);
  if (!quantization.offsets.empty())
    text += concat(", offset ", static_cast<float>(model[quantization.offsets][channel]));
  if (quantization.scales.count > 1) text += concat(" (channel ", channel, " of ", quantization.scales.count, ")");
  return text;
}

class ChangeFinder {
 public:
  explicit ChangeFinder(const Comparison& comparison)
      : comparison_(comparison),
        a_(comparison.a),
        b_(comparison.b),
        is_same_format_(share_operators(a_.model, b_.model)),
        is_compared_(b_.model.values().size()) {}

  std::vector<Change> changes_of(NodePair nodes) {
    nodes_ = nodes;
    const Node& a = a_.model[nodes.a];
    const Node& b = b_.model[nodes.b];
    const bool is_same_operator = comparison_.is_same_operator(nodes);
    const bool is_same_version = a_.model[a.version] == b_.model[b.version];
    if (is_same_operator && !is_same_version) {
      add(ChangeKind::operation, "version", std::string(a_.model[a.version]), std::string(b_.model[b.version]));
    } else if (is_same_format_ && !is_same_operator) {
      add(ChangeKind::operation, "", std::string(a_.model[a.type]), std::string(b_.model[b.type]));
    }
    if (is_same_operator) {
      compare_attributes(a_.model[a.attributes], b_.model[b.attributes], is_same_version);
      compare_inputs(a_.model[a.inputs], b_.model[b.inputs]);
    } else {
      compare_weights_by_size();
    }
    compare_outputs(a_.model[a.outputs], b_.model[b.outputs]);
    return std::exchange(changes_, {});
  }

 private:
  Change& add(ChangeKind kind, std::string_view subject, std::string before, std::string after) {
    return changes_.emplace_back(Change{nodes_, kind, std::string(subject), std::move(before), std::move(after)});
  }

  Change& add_about(ValueId a, ValueId b, ChangeKind kind, std::string before, std::string after) {
    Change& change =
        add(kind, b ? b_.model[b_.model[b].id] : a_.model[a_.model[a].id], std::move(before), std::move(after));
    change.value_a = a;
    change.value_b = b;
    return change;
  }

  // Another version of an operator has other attributes, which is no change of its own.
  void compare_attributes(const Attributes& in_a, const Attributes& in_b, bool is_same_version) {
    std::map<std::string_view, std::pair<const Attribute*, const Attribute*>> by_name;
    for (const Attribute& attribute : in_a) by_name[attribute.name].first = &attribute;
    for (const Attribute& attribute : in_b) by_name[attribute.name].second = &attribute;
    for (const auto& [name, both] : by_name) {
      const auto [a, b] = both;
      const bool are_both_there = a != nullptr && b != nullptr;
      if (are_both_there ? are_near(a->value, b->value, comparison_.tolerances)
                         : !is_same_version || (a != nullptr ? a : b)->is_default)
        continue;
      add(ChangeKind::attribute, name, text_of(a), text_of(b));
    }
  }

  // The node and output that a value comes from, in B's terms; nothing if that node has no counterpart.
  std::optional<std::pair<NodeId, std::ptrdiff_t>> source_of(const Side& side, ValueId value) const {
    const NodeId producer = side.flow.producer_of(value);
    if (!producer) return std::pair(NodeId{}, 0);
    const NodeId partner = (&side == &a_ ? comparison_.matches.in_b : comparison_.matches.in_a)[producer.index];
    if (!partner) return std::nullopt;
    constexpr std::size_t most_told_apart = 64;
    const auto outputs = side.model[side.model[producer].outputs];
    const auto first_outputs = outputs.first(std::min(outputs.size(), most_told_apart));
    return std::pair(&side == &a_ ? partner : producer,
                     std::ranges::find(first_outputs, value, &Port::value) - first_outputs.begin());
  }

  void compare_inputs(std::span<const Port> in_a, std::span<const Port> in_b) {
    for (std::size_t port = 0; port < std::max(in_a.size(), in_b.size()); ++port) {
      const ValueId a = port < in_a.size() ? in_a[port].value : ValueId{};
      const ValueId b = port < in_b.size() ? in_b[port].value : ValueId{};
      if (!a && !b) continue;
      bool is_rewired = !a || !b || a_.flow.is_live(a) != b_.flow.is_live(b);
      if (!is_rewired && a_.flow.is_live(a)) {
        const auto from_a = source_of(a_, a);
        const auto from_b = source_of(b_, b);
        is_rewired = from_a && from_b && from_a != from_b;
        if (!a_.flow.producer_of(a) && !b_.flow.producer_of(b)) compare_types(a, b, true);
      } else if (!is_rewired) {
        compare_sources(a_.flow.constants_behind(a), b_.flow.constants_behind(b));
      }
      if (!is_rewired) continue;
      add(ChangeKind::connection, concat("input ", port), a ? std::string(a_.model[a_.model[a].id]) : "none",
          b ? std::string(b_.model[b_.model[b].id]) : "none");
    }
  }

  void compare_sources(const std::vector<ValueId>& in_a, const std::vector<ValueId>& in_b) {
    if (in_a.size() == in_b.size()) {
      for (std::size_t i = 0; i < in_a.size(); ++i) compare_constants(in_a[i], in_b[i]);
    } else if (!in_a.empty() && !in_b.empty()) {
      compare_constants(a_.flow.largest_of(in_a), b_.flow.largest_of(in_b));
    }
  }

  // Operands of different operators correspond only by their sizes, and lists of axes or zero points not at all.
  void compare_weights_by_size() {
    std::multimap<std::int64_t, ValueId> in_a;
    const auto is_weight = [](const Side& side, ValueId value) {
      const Value& record = side.model[value];
      return side.flow.size_of(value) > 1 &&
             (is_real(record.dtype) || bits_of(record.dtype) <= 16 || !record.quantization.scales.empty());
    };
    for (const ValueId a : a_.flow.weights_of(nodes_.a)) {
      if (is_weight(a_, a)) in_a.emplace(a_.flow.size_of(a), a);
    }
    for (const ValueId b : b_.flow.weights_of(nodes_.b)) {
      const auto found = in_a.lower_bound(b_.flow.size_of(b));
      if (!is_weight(b_, b) || found == in_a.end() || found->first != b_.flow.size_of(b)) continue;
      compare_constants(found->second, b, false);
      in_a.erase(found);
    }
  }

  void compare_constants(ValueId a, ValueId b, bool compares_shapes = true) {
    // A weight belongs to the layers that compute with it, and to a node that prepares it only where none is near.
    if (b_.flow.is_live(nodes_.b)) {
      is_compared_[b.index] = true;
    } else if (is_compared_[b.index]) {
      return;
    }
    compare_types(a, b, compares_shapes);
    if (a_.flow.size_of(a) != b_.flow.size_of(b) || !are_comparable_weights(a_, a, b_, b)) return;
    const auto [known, is_new] = differences_.try_emplace(std::uint64_t{a.index} << 32U | b.index);
    if (is_new) known->second = weight_difference(a_, a, b_, b, comparison_.tolerances);
    if (!known->second.empty()) add_about(a, b, ChangeKind::weights, "", "").detail = known->second;
  }

  void compare_types(ValueId a, ValueId b, bool compares_shapes) {
    const TensorType first = a_.model.type_of(a);
    const TensorType second = b_.model.type_of(b);
    const bool are_known = first.dtype != DType::unknown && second.dtype != DType::unknown;
    if ((are_known && first.dtype != second.dtype) || (compares_shapes && have_other_shapes(a, b)))
      add_about(a, b, ChangeKind::type, type_text(first), type_text(second));
    if (first.dtype == second.dtype) compare_quantization(a, b);
  }

  bool have_other_shapes(ValueId a, ValueId b) const {
    if (!is_same_format_)
      return std::min(a_.flow.size_of(a), b_.flow.size_of(b)) >= 0 && a_.flow.size_of(a) != b_.flow.size_of(b);
    const auto first = a_.model.type_of(a).shape;
    const auto second = b_.model.type_of(b).shape;
    return first && second && first != second;
  }

  void compare_quantization(ValueId a, ValueId b) {
    const Quantization& first = a_.model[a].quantization;
    const Quantization& second = b_.model[b].quantization;
    // Not every format states scales on its tensors.
    if (!is_same_format_ && (first.scales.empty() || second.scales.empty())) return;
    const auto offset_of = [](const Model& model, const Quantization& quantization, std::size_t channel) {
      return quantization.offsets.empty() ? 0 : model[quantization.offsets][channel];
    };
    const auto is_same = [&](std::size_t i) {
      return are_near(a_.model[first.scales][i], b_.model[second.scales][i], comparison_.tolerances) &&
             a_.model[first.zero_points][i] == b_.model[second.zero_points][i] &&
             are_near(offset_of(a_.model, first, i), offset_of(b_.model, second, i), comparison_.tolerances);
    };
    std::size_t channel = 0;
    if (first.scales.count == second.scales.count) {
      while (channel < first.scales.count && is_same(channel)) ++channel;
      if (channel == first.scales.count) return;
    }
    add_about(a, b, ChangeKind::quantization, quantization_text(a_.model, first, channel),
              quantization_text(b_.model, second, channel));
  }

  void compare_outputs(std::span<const Port> in_a, std::span<const Port> in_b) {
    if (comparison_.is_same_operator(nodes_) && in_a.size() != in_b.size())
      add(ChangeKind::connection, "outputs", concat(in_a.size()), concat(in_b.size()));
    // A shape that only follows from another input's is not this node's change.
    const bool has_same_inputs = std::ranges::equal(a_.flow.live_inputs_of(nodes_.a), b_.flow.live_inputs_of(nodes_.b),
                                                    [&](ValueId a, ValueId b) { return !have_other_shapes(a, b); });
    for (std::size_t port = 0; port < std::min(in_a.size(), in_b.size()); ++port) {
      const ValueId a = in_a[port].value;
      const ValueId b = in_b[port].value;
      if (!a || !b) continue;
      compare_types(a, b, has_same_inputs);
      const bool are_both_read = !a_.flow.readers_of(a).empty() && !b_.flow.readers_of(b).empty();
      if (is_same_format_ && are_both_read && a_.flow.is_output(a) != b_.flow.is_output(b)) {
        const auto role = [](bool is_output) { return is_output ? "an output" : "no output"; };
        add_about(a, b, ChangeKind::connection, role(a_.flow.is_output(a)), role(b_.flow.is_output(b)));
      }
    }
  }

  const Comparison& comparison_;
  const Side& a_;
  const Side& b_;
  bool is_same_format_;
  std::vector<bool> is_compared_;                               // For each constant of B: by a layer.
  std::unordered_map<std::uint64_t, std::string> differences_;  // Many layers may share one constant.
  NodePair nodes_;
  std::vector<Change> changes_;
};

std::vector<NodeId> unmatched_of(const Side& side, const std::vector<NodeId>& partners, bool counts_graph_ends) {
  std::vector<NodeId> nodes;
  for (const NodeId node : side.flow.order()) {
    if (!partners[node.index] && (counts_graph_ends || side.model[node].role == NodeRole::operation))
      nodes.push_back(node);
  }
  return nodes;
}

}  // namespace

bool Comparison::is_same_operator(NodePair nodes) const {
  return nodes.a && nodes.b && matches.in_b[nodes.a.index] == nodes.b && share_operators(a.model, b.model) &&
         a.model[a.model[nodes.a].type] == b.model[b.model[nodes.b].type];
}

StructureDiff structure_diff(const Comparison& comparison) {
  const Side& a = comparison.a;
  const Side& b = comparison.b;
  // Only some formats make nodes of a graph's inputs and outputs.
  const bool is_same_format = share_operators(a.model, b.model);
  StructureDiff diff{.added = unmatched_of(b, comparison.matches.in_a, is_same_format),
                     .removed = unmatched_of(a, comparison.matches.in_b, is_same_format)};
  for (const NodeId node : b.flow.order()) {
    if (const NodeId partner = comparison.matches.in_a[node.index]) diff.matches.push_back({partner, node});
  }
  ChangeFinder finder(comparison);
  std::vector<std::vector<Change>> changes(diff.matches.size());
  for (const bool takes_layers : {true, false}) {
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if (b.flow.is_live(diff.matches[i].b) == takes_layers) changes[i] = finder.changes_of(diff.matches[i]);
    }
  }
  for (std::vector<Change>& of_node : changes) std::ranges::move(of_node, std::back_inserter(diff.changes));

  if (!is_same_format) diff.notes.emplace_back("The formats differ, so operators and attributes are not compared.");
  for (const auto& [letter, side] : {std::pair('A', &a), std::pair('B', &b)}) {
    if (side->reading_problem().empty()) continue;
    diff.notes.push_back(
        concat("Some weights of ", letter, " cannot be read, and are not compared (", side->reading_problem(), ")."));
  }
  return diff;
}

}  // namespace tl::compare
