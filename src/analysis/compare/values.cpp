#include "analysis/compare/values.h"

#include <algorithm>

#include "analysis/compare/blame.h"
#include "analysis/compare/judge.h"
#include "analysis/compare/overlay.h"
#include "analysis/compare/pair_values.h"

namespace tl::compare {
namespace {

// Each of these takes three or more further runs.
constexpr int most_corrections = 2;
constexpr std::size_t most_faults_mended = 2;
// In dB.
constexpr double least_sqnr_for_pairing = 30;
constexpr double clearly_worse = 6;

struct Findings {
  std::vector<Link> links;
  std::vector<Measure> measures;
  std::vector<Allowance> allowances;
  std::vector<Outcome> outcomes;

  bool fails_alone(std::size_t index) const {
    return measures[index].own && !allowances[index].admits(*measures[index].own);
  }
};

// A converter may move a scale or a bias across such a value, as from a normalisation into the convolution before it.
bool is_inside_layer(const Flow& flow, ValueId value) {
  const auto readers = flow.readers_of(value);
  return readers.size() == 1 && !is_major(flow.model[readers[0]].category) &&
         flow.live_inputs_of(readers[0]).size() == 1;
}

// Two values may resemble each other, or lie in the same place, and yet not be meant to agree. The next layer tells:
// after a true fault it works again on A's value, and after a false link it fails on it.
bool is_false(const Comparison& comparison, const Findings& findings, std::size_t index, std::size_t reader) {
  const Link& link = findings.links[index];
  const Measure& measure = findings.measures[index];
  const Measure& next = findings.measures[reader];
  if (findings.outcomes[index] <= Outcome::close || link.sources.empty() || comparison.b.flow.is_output(link.b))
    return false;
  if (!measure.total) return findings.outcomes[reader] <= Outcome::close;
  if (!findings.fails_alone(reader)) return false;
  if (next.own->sqnr < next.total->sqnr - clearly_worse && measure.total->sqnr < next.total->sqnr) return true;
  const Link& next_link = findings.links[reader];
  const auto is_same_operator = [&](const Link& item) {
    return comparison.is_same_operator({comparison.a.flow.producer_of(item.a), comparison.b.flow.producer_of(item.b)});
  };
  return findings.outcomes[index] == Outcome::diverges && !(is_same_operator(link) && is_same_operator(next_link)) &&
         (is_inside_layer(comparison.a.flow, link.a) || is_inside_layer(comparison.b.flow, link.b));
}

// Returns whether there were any.
bool drop_false_links(const Comparison& comparison, const Findings& findings, std::vector<ValueId>& partners) {
  bool found_any = false;
  for (std::size_t reader = findings.links.size(); reader-- > 0;) {
    if (!partners[findings.links[reader].b.index]) continue;
    for (std::vector<std::uint32_t> sources = findings.links[reader].sources; !sources.empty();) {
      const Link& source = findings.links[sources.back()];
      const bool is_wrong = partners[source.b.index] && is_false(comparison, findings, sources.back(), reader);
      sources.pop_back();
      if (!is_wrong) continue;
      partners[source.b.index] = {};
      found_any = true;
      // With no error of its own, it only passed on that of an earlier false link.
      if (findings.outcomes[static_cast<std::size_t>(&source - findings.links.data())] == Outcome::inherited)
        sources.insert(sources.end(), source.sources.begin(), source.sources.end());
    }
  }
  return found_any;
}

struct Inquiry {
  const Comparison& comparison;
  Judge judge;
  const Run& a;
  const Run& b;
  std::size_t batch_elements;
  std::vector<ValueId> values = shown_values(b.flow, b.prints);

  // After a large fault no value resembles its partner. With A's value in the fault's place, they all do again.
  Findings findings() const {
    Findings found = judged(pair_values(comparison, a.prints, b.prints));
    Tensors mended;
    std::vector<Link> faults;
    while (faults.size() < most_faults_mended && found.links.size() < values.size()) {
      const std::size_t index = next_fault(found, mended);
      if (index == found.links.size()) break;
      faults.push_back(found.links[index]);
      const std::optional<Fingerprints> prints = mend(faults.back(), found.measures[index].move, mended);
      if (!prints) break;
      std::vector<ValueId> partners = pair_values(comparison, a.prints, *prints);
      for (const Link& fault : faults) partners[fault.b.index] = fault.a;
      found = judged(std::move(partners));
    }
    return found;
  }

  Findings judged(std::vector<ValueId> partners) const {
    Findings found;
    int corrections = 0;
    do {
      found.links = links_of(b.flow, values, partners);
      found.measures = measure(a, b, found.links, batch_elements);
      found.allowances = judge.allowances_of(found.links, found.measures);
      found.outcomes = outcomes_of(found.links, found.measures, found.allowances);
    } while (corrections++ < most_corrections && drop_false_links(comparison, found, partners));
    return found;
  }

  std::size_t next_fault(const Findings& found, const Tensors& mended) const {
    for (std::size_t index = 0; index < found.links.size(); ++index) {
      const ValueId value = found.links[index].b;
      const auto& total = found.measures[index].total;
      if (found.outcomes[index] == Outcome::diverges && total && total->sqnr < least_sqnr_for_pairing &&
          !mended.contains(value) && !b.flow.is_output(value))
        return index;
    }
    return found.links.size();
  }

  // Adds A's value to those that B is given. Nothing if B cannot run on it.
  std::optional<Fingerprints> mend(const Link& fault, ChannelMove move, Tensors& mended) const try {
    Tensors in_a = a.runner.compute({&fault.a, 1}, {});
    Tensors in_b = b.runner.compute({&fault.b, 1}, {});
    mended[fault.b] =
        Overlay({a.flow.model, fault.a, in_a[fault.a]}, {b.flow.model, fault.b, in_b[fault.b]}, move).a_as_b();
    return fingerprints_of(b.flow, b.runner, mended);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::over_limit) throw;
    return std::nullopt;
  }
};

std::vector<LoneValue> lone_values(const Run& run, std::span<const Link> links, ValueId Link::* end) {
  const Flow& flow = run.flow;
  std::vector<bool> is_linked(run.prints.size());
  for (const Link& link : links) is_linked[(link.*end).index] = true;
  std::vector<NodeId> within(run.prints.size());
  std::vector<LoneValue> lone;
  std::vector<ValueId> values = shown_values(flow, run.prints);
  std::ranges::reverse(values);
  for (const ValueId value : values) {
    const NodeId producer = flow.producer_of(value);
    if (!is_linked[value.index]) lone.push_back({value, producer, within[value.index]});
    const NodeId next = is_linked[value.index] ? producer : within[value.index];
    for (const ValueId input : next ? flow.live_inputs_of(producer) : std::vector<ValueId>())
      within[input.index] = next;
  }
  std::ranges::reverse(lone);
  return lone;
}

// Rounding alone costs half a step.
bool is_clipped(const Measure& measure) {
  return measure.own && measure.best && measure.best->largest_error > measure.step &&
         measure.best->sqnr < measure.own->sqnr + clearly_worse;
}

ValueDiff report_of(const Run& a, const Run& b, const Findings& findings) {
  ValueDiff diff{.lone_a = lone_values(a, findings.links, &Link::a),
                 .lone_b = lone_values(b, findings.links, &Link::b)};
  for (std::size_t index = 0; index < findings.links.size(); ++index) {
    const Link& link = findings.links[index];
    const Measure& measure = findings.measures[index];
    diff.pairs.push_back({.a = link.a,
                          .b = link.b,
                          .nodes = {a.flow.producer_of(link.a), b.flow.producer_of(link.b)},
                          .shape_a = a.prints[link.a.index]->shape,
                          .shape_b = b.prints[link.b.index]->shape,
                          .total = measure.total,
                          .own = measure.own,
                          .outcome = findings.outcomes[index],
                          .is_transposed = measure.move != ChannelMove::none,
                          .is_fitted = measure.is_fitted,
                          .is_clipped = is_clipped(measure)});
  }
  return diff;
}

// A value of A that is only reshaped into one with a partner holds the same elements, and so shares its figures.
void pair_reshaped(const Run& a, ValueDiff& diff) {
  std::vector<bool> is_lone(a.prints.size());
  for (const LoneValue& lone : diff.lone_a) is_lone[lone.value.index] = true;
  std::vector<ValuePair> pairs;
  const std::optional<std::uint32_t> first_pair = diff.first_pair;
  for (std::size_t index = 0; index < diff.pairs.size(); ++index) {
    if (index == first_pair) diff.first_pair = static_cast<std::uint32_t>(pairs.size());
    for (ValuePair pair = diff.pairs[index];;) {
      pairs.push_back(pair);
      const std::vector<ValueId> inputs = a.flow.live_inputs_of(pair.nodes.a);
      if (inputs.size() != 1 || a.flow.model[pair.nodes.a].category != Category::shape || !is_lone[inputs[0].index] ||
          a.prints[inputs[0].index]->size != a.prints[pair.a.index]->size)
        break;
      is_lone[inputs[0].index] = false;
      pair.a = inputs[0];
      pair.nodes.a = a.flow.producer_of(pair.a);
      pair.shape_a = a.prints[pair.a.index]->shape;
    }
  }
  diff.pairs = std::move(pairs);
  std::erase_if(diff.lone_a, [&](const LoneValue& lone) { return !is_lone[lone.value.index]; });
}

}  // namespace

ValueDiff value_diff(const Comparison& comparison, const StructureDiff& structure, const Runner& a, const Runner& b,
                     std::size_t batch_elements) {
  const Fingerprints of_a = fingerprints_of(comparison.a.flow, a);
  Fingerprints of_b;
  try {
    of_b = fingerprints_of(comparison.b.flow, b);
  } catch (const Error& error) {
    const std::optional<ValueDiff> explained = explain_failure(comparison, structure, error);
    if (!explained) throw;
    return *explained;
  }
  const Run run_a{comparison.a.flow, a, of_a};
  const Run run_b{comparison.b.flow, b, of_b};
  const Findings findings = Inquiry{comparison, {comparison, structure}, run_a, run_b, batch_elements}.findings();
  ValueDiff diff = report_of(run_a, run_b, findings);
  name_first_divergence(comparison, structure, diff);
  pair_reshaped(run_a, diff);
  if (!diff.diverges()) diff.summary = summary_without_divergence(diff);
  return diff;
}

}  // namespace tl::compare
