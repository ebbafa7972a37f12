#include "analysis/compare/pair_values.h"

#include <algorithm>
#include <tuple>

#include "analysis/compare/links.h"

namespace tl::compare {
namespace {

// Distances between fingerprints: up to which values are the same but for rounding; are surely partners, wherever they
// lie; and may be partners, if they lie where one is expected.
constexpr double same = 1e-5;
constexpr double near = 0.1;
constexpr double similar = 0.4;
// With fewer elements, unrelated values are often similar.
constexpr std::size_t least_telling_size = 8;

// The search goes on from so many earlier partners, so far from each; and looks at so many of the nearest magnitude.
constexpr std::size_t most_anchors = 4;
constexpr std::size_t most_downstream = 24;
constexpr std::ptrdiff_t most_by_magnitude = 4;
constexpr std::size_t most_candidates = 6;

struct CandidatePair {
  double distance = 0;
  bool is_unexpected = false;  // Their nodes are not matched.
  bool is_reshaped = false;
  std::uint32_t position_b = 0;
  std::uint32_t position_a = 0;
  ValueId a;
  ValueId b;

  auto operator<=>(const CandidatePair&) const = default;
};

// Quantising and dequantising that only one model does leaves the nodes around it what they were.
bool is_inserted_rounding(const Flow& flow, const std::vector<NodeId>& counterparts, NodeId node) {
  return node && !counterparts[node.index] && flow.model[node].category == Category::quantization &&
         flow.result_of(node) && flow.live_inputs_of(node).size() == 1;
}

// Of the node that computes the value; none for each input of the graph.
std::vector<NodeId> feeders_of(const Flow& flow, const std::vector<NodeId>& counterparts, ValueId value) {
  std::vector<NodeId> feeders;
  for (const ValueId input : flow.live_inputs_of(flow.producer_of(value))) {
    NodeId feeder = flow.producer_of(input);
    while (is_inserted_rounding(flow, counterparts, feeder)) feeder = flow.producer_of(flow.live_inputs_of(feeder)[0]);
    feeders.push_back(feeder);
  }
  return feeders;
}

std::vector<NodeId> readers_of(const Flow& flow, const std::vector<NodeId>& counterparts, ValueId value) {
  std::vector<NodeId> readers;
  for (std::vector<ValueId> waiting{value}; !waiting.empty();) {
    const ValueId next = waiting.back();
    waiting.pop_back();
    for (const NodeId reader : flow.readers_of(next)) {
      if (is_inserted_rounding(flow, counterparts, reader) && flow.producer_of(flow.result_of(reader)) == reader) {
        waiting.push_back(flow.result_of(reader));
      } else {
        readers.push_back(reader);
      }
    }
  }
  return readers;
}

class Pairing {
 public:
  Pairing(const Comparison& comparison, const Fingerprints& of_a, const Fingerprints& of_b)
      : comparison_(comparison),
        a_(comparison.a.flow),
        b_(comparison.b.flow),
        of_a_(of_a),
        of_b_(of_b),
        values_(shown_values(b_, of_b)),
        by_magnitude_(shown_values(a_, of_a)),
        partners_(of_b.size()),
        is_taken_(of_a.size()) {
    std::ranges::sort(by_magnitude_, {}, [&](ValueId a) { return std::pair(key_of(*of_a_[a.index]), a); });
  }

  std::vector<ValueId> pair() {
    const std::vector<ValueId> inputs = pair_inputs(comparison_);
    for (std::size_t i = 0; i < inputs.size(); ++i) join(inputs[i], b_.model[b_.model.graphs()[0].inputs][i]);
    for (const ValueId b : values_) {
      if (const ValueId a = expected_for(b); a && has_same_surroundings(a, b)) join(a, b);
    }
    join_outputs();
    for (const ValueId b : values_) {
      if (partners_[b.index] || !is_inserted_rounding(b_, comparison_.matches.in_a, b_.producer_of(b))) continue;
      partners_[b.index] = partners_[b_.live_inputs_of(b_.producer_of(b))[0].index];
    }
    const std::vector<ValueId> by_structure = partners_;
    join_by_numbers();
    part_crossed(by_structure);
    join_by_structure();
    return std::move(partners_);
  }

 private:
  static std::pair<std::size_t, double> key_of(const Fingerprint& print) { return {print.size, print.magnitude}; }

  double distance(ValueId a, ValueId b) const { return distance_between(*of_a_[a.index], *of_b_[b.index]); }

  bool is_free(ValueId a, ValueId b) const {
    return a && b && of_a_[a.index] && of_b_[b.index] && !is_taken_[a.index] && !partners_[b.index];
  }

  void join(ValueId a, ValueId b) {
    if (!is_free(a, b)) return;
    partners_[b.index] = a;
    is_taken_[a.index] = true;
  }

  NodeId counterpart_of(NodeId in_b) const { return in_b ? comparison_.matches.in_a[in_b.index] : NodeId{}; }

  // The same output of the matched node.
  ValueId expected_for(ValueId b) const {
    const NodeId producer = b_.producer_of(b);
    if (!counterpart_of(producer)) return {};
    const auto in_a = a_.model[a_.model[counterpart_of(producer)].outputs];
    const auto in_b = b_.model[b_.model[producer].outputs];
    const auto port = static_cast<std::size_t>(std::ranges::find(in_b, b, &Port::value) - in_b.begin());
    return port < in_a.size() ? in_a[port].value : ValueId{};
  }

  // Then nothing was fused into the node or split off it, on either side.
  bool has_same_surroundings(ValueId a, ValueId b) const {
    if (!comparison_.is_same_operator({a_.producer_of(a), b_.producer_of(b)})) return false;
    const auto are_same = [&](std::vector<NodeId> in_a, std::vector<NodeId> in_b) {
      for (NodeId& node : in_b) {
        if (node && !comparison_.is_same_operator({counterpart_of(node), node})) return false;
        node = counterpart_of(node);
      }
      std::ranges::sort(in_a);
      std::ranges::sort(in_b);
      return in_a == in_b;
    };
    const NodeMatches& matches = comparison_.matches;
    return are_same(feeders_of(a_, matches.in_b, a), feeders_of(b_, matches.in_a, b)) &&
           are_same(readers_of(a_, matches.in_b, a), readers_of(b_, matches.in_a, b));
  }

  // Outputs are held against outputs, even where one equals an inner value of the other model.
  void join_outputs() {
    constexpr std::size_t most_tried = 64;
    const auto in_a = a_.model[a_.model.graphs()[0].outputs];
    const auto in_b = b_.model[b_.model.graphs()[0].outputs];
    std::vector<std::tuple<double, bool, bool, ValueId, ValueId>> options;
    for (std::size_t j = 0; j < in_b.size(); ++j) {
      for (std::size_t i = j - std::min(j, most_tried); i < std::min(in_a.size(), j + most_tried); ++i) {
        const ValueId a = in_a[i];
        const ValueId b = in_b[j];
        if (!is_free(a, b)) continue;
        const bool is_expected = a == expected_for(b) || a_.model[a_.model[a].id] == b_.model[b_.model[b].id];
        if (of_a_[a.index]->size != of_b_[b.index]->size && !is_expected) continue;
        options.emplace_back(std::clamp(distance(a, b), same, similar), !is_expected, i != j, a, b);
      }
    }
    std::ranges::sort(options);
    for (const auto& [gap, is_unexpected, is_moved, a, b] : options) join(a, b);
  }

  void add_downstream(ValueId start, std::vector<ValueId>& found) const {
    const std::size_t first = found.size();
    found.push_back(start);
    for (std::size_t next = first; next < found.size(); ++next) {
      for (const NodeId reader : a_.readers_of(found[next])) {
        for (const Port& port : a_.model[a_.model[reader].outputs]) {
          if (found.size() - first == most_downstream) return;
          if (port.value && !std::ranges::contains(std::span(found).subspan(first), port.value))
            found.push_back(port.value);
        }
      }
    }
  }

  // The best first.
  std::vector<CandidatePair> candidates_for(ValueId b, std::span<const ValueId> anchors) const {
    const Fingerprint& print = *of_b_[b.index];
    const ValueId expected = expected_for(b);
    std::vector<ValueId> close_by;
    for (const ValueId anchor : anchors) add_downstream(anchor, close_by);
    if (expected) add_downstream(expected, close_by);
    std::ranges::sort(close_by);
    close_by.erase(std::ranges::unique(close_by).begin(), close_by.end());

    std::vector<CandidatePair> candidates;
    const auto consider = [&](ValueId a, double limit) {
      if (!of_a_[a.index] || of_a_[a.index]->size != print.size) return;
      const double gap = std::max(distance(a, b), same);
      if (gap > (print.size < least_telling_size && a != expected ? limit * limit * limit : limit)) return;
      candidates.push_back(
          {gap, a != expected, of_a_[a.index]->shape != print.shape, b_.position_of(b), a_.position_of(a), a, b});
    };
    for (const ValueId a : close_by) consider(a, similar);
    // Far from where it is expected, a single number or a value of all zeros would be equal by chance.
    const auto middle =
        std::ranges::lower_bound(by_magnitude_, key_of(print), {}, [&](ValueId a) { return key_of(*of_a_[a.index]); });
    const auto last = middle + std::min(most_by_magnitude, by_magnitude_.end() - middle);
    const bool looks_far = candidates.empty() || std::ranges::min(candidates).distance > same;
    for (auto a = middle - std::min(most_by_magnitude, middle - by_magnitude_.begin()); a != last; ++a) {
      const bool is_telling = print.size >= least_telling_size && print.magnitude > 0;
      if (looks_far && is_telling && !std::ranges::binary_search(close_by, *a)) consider(*a, near);
    }
    std::ranges::sort(candidates);
    candidates.resize(std::min(candidates.size(), most_candidates));
    return candidates;
  }

  // Those of the latest input first. More than one, since the likeliest partner of a value may prove to be another's.
  std::vector<ValueId> anchors_before(ValueId b, const std::vector<std::vector<ValueId>>& anchors) const {
    std::vector<ValueId> inputs = b_.live_inputs_of(b_.producer_of(b));
    std::ranges::sort(inputs, std::greater(), [&](ValueId input) { return b_.position_of(input); });
    std::vector<ValueId> found;
    for (std::size_t age = 0; age < most_anchors; ++age) {
      for (const ValueId input : inputs) {
        const std::vector<ValueId>& earlier = anchors[input.index];
        if (found.size() < most_anchors && age < earlier.size() && !std::ranges::contains(found, earlier[age]))
          found.push_back(earlier[age]);
      }
    }
    return found;
  }

  void join_by_numbers() {
    std::vector<CandidatePair> all;
    std::vector<CandidatePair> favourites;
    std::vector<std::vector<ValueId>> anchors(partners_.size());
    for (const ValueId b : values_) {
      std::vector<ValueId> before = anchors_before(b, anchors);
      const std::vector<CandidatePair> candidates =
          partners_[b.index] ? std::vector<CandidatePair>() : candidates_for(b, before);
      if (const ValueId likeliest = candidates.empty() ? partners_[b.index] : candidates[0].a)
        before.insert(before.begin(), likeliest);
      anchors[b.index] = std::move(before);
      if (candidates.empty()) continue;
      favourites.push_back(candidates[0]);
      if (!is_requantised(b)) all.insert(all.end(), candidates.begin(), candidates.end());
    }
    std::vector<double> least_distance(is_taken_.size(), similar);
    for (const ValueId b : values_) {
      if (const ValueId a = partners_[b.index]) least_distance[a.index] = std::min(distance(a, b), similar);
    }
    std::ranges::sort(all);
    for (const CandidatePair& candidate : all) {
      double& least = least_distance[candidate.a.index];
      least = std::min(least, candidate.distance);
      // A copy of a value that has a partner shares it, in place of taking a worse one.
      const bool is_copy =
          is_taken_[candidate.a.index] && candidate.distance <= std::max(least, same) * (1 + near * near);
      if (is_copy && !partners_[candidate.b.index]) partners_[candidate.b.index] = candidate.a;
      join(candidate.a, candidate.b);
    }
    for (const CandidatePair& favourite : favourites) {
      if (!is_requantised(favourite.b)) continue;
      partners_[favourite.b.index] = favourite.a;
      is_taken_[favourite.a.index] = true;
    }
  }

  bool is_requantised(ValueId b) const {
    return b_.producer_of(b) && b_.model[b_.producer_of(b)].category == Category::quantization;
  }

  // What comes first in B cannot come later in A. Of two such links, the one that agrees less is wrong.
  void part_crossed(const std::vector<ValueId>& by_structure) {
    const std::vector<Link> links = links_of(b_, values_, partners_);
    for (const Link& link : links) {
      for (const std::uint32_t index : link.sources) {
        const Link& source = links[index];
        if (a_.position_of(source.a) <= a_.position_of(link.a) || !partners_[source.b.index]) continue;
        const Link& worse = distance(source.a, source.b) > distance(link.a, link.b) ? source : link;
        if (!by_structure[worse.b.index] && distance(worse.a, worse.b) > same) partners_[worse.b.index] = {};
      }
    }
  }

  bool is_matched_major(NodeId in_b) const { return counterpart_of(in_b) && is_major(b_.model[in_b].category); }

  // For each value of B, whether it lies between two matched major nodes with no partner on the way from the first.
  std::vector<bool> values_between_majors() const {
    std::vector<bool> follows_major(partners_.size());
    std::vector<bool> is_between(partners_.size());
    for (const ValueId b : values_) {
      const NodeId producer = b_.producer_of(b);
      bool follows = is_matched_major(producer);
      for (const ValueId input : b_.live_inputs_of(producer)) {
        if (!follows_major[input.index]) continue;
        follows = true;
        if (is_matched_major(producer)) is_between[input.index] = true;
      }
      follows_major[b.index] = follows && !partners_[b.index];
    }
    return is_between;
  }

  // For each value of B, whether all that follows from it is near its partner again. Then it has no partner because
  // the models split their work differently, and not because of a fault. That does not explain several major nodes
  // in one stretch: there a later node, such as a saturated softmax, may only hide the fault.
  std::vector<bool> harmless_values() const {
    std::vector<bool> is_harmless = values_between_majors();
    is_harmless.flip();
    for (std::size_t i = values_.size(); i-- > 0;) {
      const ValueId b = values_[i];
      if (partners_[b.index]) is_harmless[b.index] = distance(partners_[b.index], b) <= near;
      if (!partners_[b.index] && b_.is_output(b)) is_harmless[b.index] = false;
      if (is_harmless[b.index]) continue;
      for (const ValueId input : b_.live_inputs_of(b_.producer_of(b))) is_harmless[input.index] = false;
    }
    return is_harmless;
  }

  void join_by_structure() {
    const std::vector<bool> is_harmless = harmless_values();
    const auto offer = [&](ValueId a, ValueId b, bool needs_same_size) {
      if (!is_free(a, b) || is_harmless[b.index]) return;
      const Fingerprint& first = *of_a_[a.index];
      const Fingerprint& second = *of_b_[b.index];
      const bool is_one_wide =
          (first.numbers == Fingerprint::Numbers::wide) != (second.numbers == Fingerprint::Numbers::wide);
      if (!is_one_wide && (!needs_same_size || first.size == second.size)) join(a, b);
    };
    // Fusion changes what a node gives far more often than what it takes.
    for (const NodeId node : b_.order()) {
      const std::vector<ValueId> in_a = a_.live_inputs_of(counterpart_of(node));
      const std::vector<ValueId> in_b = b_.live_inputs_of(node);
      if (in_a.size() == 1 && in_b.size() == 1) offer(in_a[0], in_b[0], true);
    }
    for (const ValueId b : values_) offer(expected_for(b), b, false);
  }

  const Comparison& comparison_;
  const Flow& a_;
  const Flow& b_;
  const Fingerprints& of_a_;
  const Fingerprints& of_b_;
  std::vector<ValueId> values_;        // Of B.
  std::vector<ValueId> by_magnitude_;  // Of A.
  std::vector<ValueId> partners_;
  std::vector<bool> is_taken_;
};

}  // namespace

std::vector<ValueId> pair_values(const Comparison& comparison, const Fingerprints& of_a, const Fingerprints& of_b) {
  return Pairing(comparison, of_a, of_b).pair();
}

}  // namespace tl::compare
