#include "analysis/compare/judge.h"

#include <algorithm>

namespace tl::compare {
namespace {

// Shares of the peak: for the same arithmetic on weights that agree within their tolerance, and for sums in another
// order.
constexpr double same_arithmetic = 1e-5;
constexpr double other_arithmetic = 1e-4;
// What is left where large numbers cancel.
constexpr double float_residue = 1e-6;
constexpr double roundings_allowed = 4;
// A step of float8 near the peak.
constexpr double largest_share = 0.125;
// Formats round a requantisation differently, and a layer may hold two.
constexpr double steps_allowed = 2.01;

bool is_narrow_integer(DType dtype) { return is_integer(dtype) && bits_of(dtype) <= 16; }

}  // namespace

Allowance allowance_for_reals(double rounding, const Tolerances& tolerances) {
  return {std::max(tolerances.absolute, tolerances.relative ? 0 : float_residue),
          tolerances.relative.value_or(std::clamp(roundings_allowed * rounding, other_arithmetic, largest_share))};
}

Judge::Judge(const Comparison& comparison, const StructureDiff& structure)
    : comparison_(comparison),
      a_(precision_of(comparison.a.flow)),
      b_(precision_of(comparison.b.flow)),
      is_edited_copy_(share_operators(comparison.a.model, comparison.b.model) && a_ == b_ && structure.added.empty() &&
                      structure.removed.empty()),
      is_changed_(comparison.b.model.nodes().size()) {
  for (const Change& change : structure.changes) is_changed_[change.nodes.b.index] = true;
}

// Of the model as a whole, since a quantiser also adjusts the layers that it leaves in float, such as their biases.
Judge::Precision Judge::precision_of(const Flow& flow) {
  const Model& model = flow.model;
  Precision precision{.rounding = rounding_of(DType::float32)};
  for (const Value& value : model.values()) {
    // Allowing a few roundings of so coarse a real would allow any error.
    const bool is_narrow_real = is_real(value.dtype) && bits_of(value.dtype) < 16;
    if (!is_narrow_real) precision.rounding = std::max(precision.rounding, rounding_of(value.dtype));
    if (is_narrow_real || value.is_scaled()) precision.is_quantized = true;
  }
  for (const NodeId node : flow.order()) {
    const ValueId weights = is_major(model[node].category) ? flow.largest_of(flow.weights_of(node)) : ValueId{};
    const bool has_narrow_weights =
        weights && (is_narrow_integer(model[weights].dtype) || !model[weights].quantization.scales.empty());
    if (model[node].category == Category::quantization || has_narrow_weights) precision.is_quantized = true;
  }
  return precision;
}

Allowance Judge::allowance_of(const Link& link, const Measure& measure, bool reads_same_steps) const {
  const Tolerances& tolerances = comparison_.tolerances;
  const NodePair nodes{comparison_.a.flow.producer_of(link.a), comparison_.b.flow.producer_of(link.b)};
  const bool is_edited = a_ == b_ && comparison_.is_same_operator(nodes) && is_changed_[nodes.b.index];
  // In another layout a kernel may sum in another order.
  const bool must_be_exact = is_edited && measure.move == ChannelMove::none;
  if (is_edited_copy_) return {tolerances.absolute, tolerances.relative.value_or(must_be_exact ? 0 : same_arithmetic)};
  // Two conversions to float16 may round the same weight differently.
  if (is_edited && a_.rounding < same_arithmetic)
    return {tolerances.absolute, tolerances.relative.value_or(same_arithmetic)};

  Allowance allowance = allowance_for_reals(std::max(a_.rounding, b_.rounding), tolerances);
  if (!a_.is_quantized && !b_.is_quantized) return allowance;
  allowance.absolute += steps_allowed * measure.step;
  if (!measure.share_steps || !reads_same_steps) allowance.least_sqnr = tolerances.least_sqnr;
  return allowance;
}

std::vector<Allowance> Judge::allowances_of(std::span<const Link> links, std::span<const Measure> measures) const {
  std::vector<Allowance> allowances;
  allowances.reserve(links.size());
  for (std::size_t index = 0; index < links.size(); ++index) {
    const bool reads_same_steps =
        std::ranges::all_of(links[index].sources, [&](std::uint32_t source) { return measures[source].share_steps; });
    allowances.push_back(allowance_of(links[index], measures[index], reads_same_steps));
  }
  return allowances;
}

std::vector<Outcome> outcomes_of(std::span<const Link> links, std::span<const Measure> measures,
                                 std::span<const Allowance> allowances) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(links.size());
  for (std::size_t index = 0; index < links.size(); ++index) {
    const auto& total = measures[index].total;
    const auto& own = measures[index].own;
    const bool reads_errors = std::ranges::any_of(
        links[index].sources, [&](std::uint32_t source) { return outcomes[source] > Outcome::close; });
    if (total && allowances[index].admits(*total)) {
      outcomes.push_back(total->largest_error == 0 ? Outcome::equal : Outcome::close);
    } else {
      const bool is_own = own ? !allowances[index].admits(*own) : !reads_errors;
      outcomes.push_back(is_own ? Outcome::diverges : Outcome::inherited);
    }
  }
  return outcomes;
}

}  // namespace tl::compare
