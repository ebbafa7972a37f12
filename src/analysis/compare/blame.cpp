#include "analysis/compare/blame.h"

#include <algorithm>
#include <cmath>

#include "analysis/compare/links.h"

namespace tl::compare {
namespace {

// Below this an output is more noise than answer, even if no one layer is at fault.
constexpr double least_output_sqnr = 6;
// Finding weights with no equal tries each against each.
constexpr std::size_t most_weights_tried = 64;

std::string label_of(const Model& model, NodeId node) {
  return concat(model[model[node].id], " (", model[model[node].type], ")");
}

std::string agreement_text(const Agreement& agreement) {
  if (std::isinf(agreement.largest_error)) return "a NaN or an infinity in one model only";
  return concat("an SQNR of ", brief_text(std::round(agreement.sqnr * 10) / 10), " dB and errors of up to ",
                brief_text(agreement.largest_error));
}

struct Suspect {
  NodeId node;
  std::string reason;
};

// The nodes of one layer in each model, between values that have partners.
class Layer {
 public:
  Layer(const Comparison& comparison, const ValueDiff& diff, const ValuePair& pair) : comparison_(comparison) {
    std::vector<bool> is_linked_a(comparison.a.model.values().size());
    std::vector<bool> is_linked_b(comparison.b.model.values().size());
    for (const ValuePair& other : diff.pairs) is_linked_a[other.a.index] = is_linked_b[other.b.index] = true;
    in_a_ = layer_of(comparison.a.flow, pair.a, is_linked_a);
    in_b_ = layer_of(comparison.b.flow, pair.b, is_linked_b);
  }

  Suspect suspect(const StructureDiff& structure) const {
    if (in_b_.empty()) return {};
    // Types, scales and versions change with every node of a quantised copy, so they say little.
    for (const Change& change : structure.changes) {
      const bool is_replaced = change.kind == ChangeKind::operation && change.subject.empty();
      const bool is_telling = change.kind == ChangeKind::weights || change.kind == ChangeKind::attribute ||
                              (is_one_node() && (is_replaced || change.kind == ChangeKind::connection));
      if (is_telling && has(change.nodes.b)) return {change.nodes.b, change.text()};
    }
    if (Suspect found = with_other_weights(); found.node) return found;
    if (in_b_.size() > in_a_.size() && share_operators(comparison_.a.model, comparison_.b.model)) {
      const auto added = std::ranges::find_if(structure.added, [&](NodeId node) { return has(node); });
      if (added != structure.added.end()) return {*added, "A has no such node"};
    }
    const auto major =
        std::ranges::find_if(in_b_, [&](NodeId node) { return is_major(comparison_.b.model[node].category); });
    const NodeId node = major == in_b_.end() ? in_b_.back() : *major;
    const auto change = std::ranges::find_if(structure.changes, [&](const Change& item) {
      return item.nodes.b == node && item.kind == ChangeKind::quantization;
    });
    if (change != structure.changes.end() && is_one_node()) return {node, change->text()};
    if (in_a_.size() <= in_b_.size()) return {node, ""};
    return {node,
            concat("in A it is ", in_a_.size(), " nodes, from ", label_of(comparison_.a.model, in_a_.front()), " on")};
  }

 private:
  bool is_one_node() const { return in_a_.size() == 1 && in_b_.size() == 1; }

  bool has(NodeId node) const {
    const Flow& flow = comparison_.b.flow;
    return std::ranges::binary_search(in_b_, flow.position_of(node), {},
                                      [&](NodeId item) { return flow.position_of(item); });
  }

  // Such as a bias that is an operand in one model and a node of its own in the other.
  Suspect with_other_weights() const {
    const Side& a = comparison_.a;
    const Side& b = comparison_.b;
    std::vector<ValueId> weights_a;
    for (const NodeId node : in_a_) std::ranges::copy(a.flow.weights_of(node), std::back_inserter(weights_a));
    weights_a.resize(std::min(weights_a.size(), most_weights_tried));
    for (const NodeId node : in_b_) {
      for (const ValueId in_b : b.flow.weights_of(node)) {
        std::string difference;
        for (const ValueId in_a : weights_a) {
          const bool is_list = b.flow.size_of(in_b) < 2 || (!is_real(b.model[in_b].dtype) && b.flow.size_of(in_b) <= 8);
          if (is_list || a.flow.size_of(in_a) != b.flow.size_of(in_b) || !are_comparable_weights(a, in_a, b, in_b))
            continue;
          difference = weight_difference(a, in_a, b, in_b, comparison_.tolerances);
          if (difference.empty()) break;
        }
        if (!difference.empty()) return {node, concat(b.model[b.model[in_b].id], ": ", difference)};
      }
    }
    return {};
  }

  const Comparison& comparison_;
  std::vector<NodeId> in_a_;
  std::vector<NodeId> in_b_;
};

bool is_drowned(const ValuePair& pair) {
  return pair.outcome == Outcome::inherited && (!pair.total || pair.total->sqnr < least_output_sqnr);
}

std::string symptom_of(const ValuePair& pair) {
  if (!pair.total) return concat("it gives ", shape_text(pair.shape_b), " where A has ", shape_text(pair.shape_a));
  if (pair.outcome == Outcome::inherited)
    return concat("no one layer is out of tolerance, but by here their errors add up to ", agreement_text(*pair.total));
  return pair.own ? concat("on A's input it has ", agreement_text(*pair.own))
                  : concat("it has ", agreement_text(*pair.total));
}

std::string summary_of(const Model& model, const Suspect& suspect, const std::string& symptom) {
  return concat("First divergence: ", label_of(model, suspect.node), ": ", symptom, ".",
                suspect.reason.empty() ? "" : concat(" Likely cause: ", suspect.reason, "."));
}

}  // namespace

void name_first_divergence(const Comparison& comparison, const StructureDiff& structure, ValueDiff& diff) {
  const Side& b = comparison.b;
  auto first = std::ranges::find(diff.pairs, Outcome::diverges, &ValuePair::outcome);
  const auto is_drowned_output = [&](const ValuePair& pair) { return b.flow.is_output(pair.b) && is_drowned(pair); };
  if (first == diff.pairs.end() && std::ranges::any_of(diff.pairs, is_drowned_output))
    first = std::ranges::find_if(diff.pairs, is_drowned);
  if (first == diff.pairs.end()) return;
  diff.first_pair = static_cast<std::uint32_t>(first - diff.pairs.begin());
  Suspect suspect = Layer(comparison, diff, *first).suspect(structure);
  if (!suspect.node && !b.flow.readers_of(first->b).empty())
    suspect = {b.flow.readers_of(first->b)[0], "its input differs"};
  if (first->is_clipped)
    suspect.reason += concat(suspect.reason.empty() ? "" : "; ", "its range is too narrow for this input, and clips");
  diff.first_divergence = suspect.node;
  diff.summary = suspect.node ? summary_of(b.model, suspect, symptom_of(*first)) : "The inputs differ.";
}

std::string summary_without_divergence(const ValueDiff& diff) {
  std::string summary = concat("No divergence in ", counted(diff.pairs.size(), "pair"), " of values.");
  const Agreement* worst = nullptr;
  std::size_t inherited = 0;
  for (const ValuePair& pair : diff.pairs) {
    if (pair.outcome != Outcome::inherited || !pair.total) continue;
    ++inherited;
    if (worst == nullptr || pair.total->sqnr < worst->sqnr) worst = &*pair.total;
  }
  if (worst != nullptr) {
    summary += concat(" But small errors add up past the allowance in ", inherited, " of them, at worst to ",
                      agreement_text(*worst), ".");
  }
  if (!diff.lone_a.empty() || !diff.lone_b.empty())
    summary += concat(" Unpaired: ", diff.lone_a.size(), " of A and ", diff.lone_b.size(), " of B.");
  return summary;
}

std::optional<ValueDiff> explain_failure(const Comparison& comparison, const StructureDiff& structure,
                                         const Error& error) {
  const Side& b = comparison.b;
  const bool is_broken = error.kind() == ErrorKind::invalid || error.kind() == ErrorKind::unpredictable;
  if (!is_broken || !b.reading_problem().empty()) return std::nullopt;
  Suspect first;
  const auto consider = [&](NodeId node, std::string reason) {
    const bool is_layer = node && b.flow.is_live(node);
    if (is_layer && (!first.node || b.flow.position_of(node) < b.flow.position_of(first.node)))
      first = {node, std::move(reason)};
  };
  // In a translation or a quantised copy most nodes have changes, and only those of size tell of a fault.
  const bool is_copy =
      share_operators(comparison.a.model, b.model) && structure.changes.size() < structure.matches.size() / 2 + 2;
  for (const Change& change : structure.changes) {
    const bool is_resized = comparison.a.flow.size_of(change.value_a) != b.flow.size_of(change.value_b);
    if (is_copy || is_resized) consider(change.nodes.b, change.text());
  }
  for (const Diagnostic& diagnostic : b.model.diagnostics()) {
    if (diagnostic.severity != Severity::note) consider(diagnostic.node, std::string(b.model[diagnostic.message]));
  }
  if (!first.node) return std::nullopt;
  return ValueDiff{.first_divergence = first.node,
                   .summary = summary_of(b.model, first, "B does not run, and here it first departs from A"),
                   .notes = {concat("B does not run: ", error.what())}};
}

}  // namespace tl::compare
