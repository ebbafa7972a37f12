#include "viewer/compare/wording.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "core/text.h"

namespace tl {
namespace {

std::string formatted(const char* format, double number) {
  if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number > 0 ? "∞" : "-∞";
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), format, number);
  return digits.data();
}

std::string agreement_text(const compare::Agreement& agreement) {
  return concat("SQNR ", decibels_text(agreement.sqnr), ", cosine ", cosine_text(agreement.cosine), ", largest error ",
                brief_text(agreement.largest_error));
}

std::string_view meaning_of(compare::Outcome outcome, bool is_dump) {
  switch (outcome) {
    case compare::Outcome::equal: break;
    case compare::Outcome::close: return "Within what the precision explains.";
    case compare::Outcome::inherited: return "The error comes from earlier layers.";
    case compare::Outcome::diverges: return is_dump ? "Out of tolerance." : "The layer itself computes something else.";
  }
  return "Every element is the same.";
}

}  // namespace

std::string id_of(const Model& model, NodeId node) { return node ? printable(model[model[node].id]) : ""; }
std::string id_of(const Model& model, ValueId value) { return value ? printable(model[model[value].id]) : ""; }

std::string cosine_text(double cosine) { return formatted("%.5f", cosine); }
std::string decibels_text(double decibels) { return concat(formatted("%.1f", decibels), " dB"); }
std::string brief_text(double number) { return formatted("%.3g", number); }
std::string index_text(Dims index) { return concat("[", join(index, ", "), "]"); }

void describe_change(DetailSection& section, const compare::Change& change) {
  const bool has_sides = !change.before.empty() || !change.after.empty();
  const bool is_named = change.kind == compare::ChangeKind::attribute;
  section.rows.push_back({{.name = is_named ? printable(change.subject) : std::string(name_of(change.kind)),
                           .value = printable(has_sides ? concat(change.before, " → ", change.after) : change.detail),
                           .note = printable(is_named ? "" : change.subject)}});
  if (has_sides) section.add("", change.detail);
}

void describe_pair(DetailSection& section, const compare::ValuePair& pair, const Model& a, const Model* b) {
  section.rows.push_back({{.name = "outcome",
                           .value = std::string(name_of(pair.outcome)),
                           .note = std::string(meaning_of(pair.outcome, b == nullptr))}});
  if (const auto& mismatch = pair.mismatch) {
    section.rows.push_back(
        {{.name = "first difference",
          .value = concat(index_text(mismatch->index), ": ", number_text(static_cast<float>(mismatch->expected)),
                          " here, ", number_text(static_cast<float>(mismatch->found)), " in the dump"),
          .note = concat("Element ", grouped_text(mismatch->offset), " of the file; ", grouped_text(mismatch->count),
                         " in all")}});
  }
  section.add("total error", pair.total ? agreement_text(*pair.total) : "the sizes differ");
  if (pair.own) {
    section.rows.push_back({{.name = "own error",
                             .value = agreement_text(*pair.own),
                             .meaning = "What is left when this layer is given the reference's input."}});
  }
  section.rows.push_back({{.name = b ? "in A" : "value", .value = id_of(a, pair.a), .note = shape_text(pair.shape_a)}});
  section.rows.push_back({{.name = b ? "in B" : "dump",
                           .value = b ? id_of(*b, pair.b) : printable(pair.file),
                           .note = shape_text(pair.shape_b)}});
  if (pair.total) section.add("largest magnitude", brief_text(pair.total->peak));
  if (pair.is_transposed) section.add("layout", "compared in another order of axes");
  if (pair.is_fitted) section.add("scale", "not stated, so the best one was fitted");
  if (pair.is_clipped) section.add("range", "too narrow for this input, so the value is clipped");
}

void describe_comparison(Details& details, const Comparison& comparison, Side side) {
  const Model& a = comparison.workspace(Side::a).model;
  const NodeId node = comparison.workspace(side).view.selection().node;
  if (!node) return;
  const auto describe_pairs = [&](std::string_view title, const Finding<compare::ValueDiff>& finding, const Model* b) {
    if (!finding.result) return;
    for (const compare::ValuePair& pair : finding.result->pairs) {
      if (node_on(side, pair.nodes) == node) describe_pair(details.section(title), pair, a, b);
    }
  };
  if (side == Side::a) describe_pairs("Against the dump", comparison.dumps, nullptr);
  if (!comparison.changes.result) return;

  const std::string title = concat("Against ", name_of(other(side)));
  const NodeId partner = comparison.partner_of(side, node);
  details.section(title).add("partner", partner ? id_of(comparison.workspace(other(side)).model, partner) : "none");
  for (const compare::Change& change : comparison.changes.result->changes) {
    if (node_on(side, change.nodes) == node) describe_change(details.section(title), change);
  }
  describe_pairs(title, comparison.values, &comparison.workspace(Side::b).model);
}

}  // namespace tl
