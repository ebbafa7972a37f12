#include <algorithm>

#include "core/text.h"
#include "viewer/compare/marks.h"
#include "viewer/compare/result_tables.h"
#include "viewer/compare/wording.h"

namespace tl {
namespace {

enum ColumnIndex : std::uint8_t { node_column, kind_column, what_column };

Side side_of(const compare::NodePair& nodes) { return nodes.b ? Side::b : Side::a; }

}  // namespace

ChangesTable::ChangesTable(Comparison& comparison, const compare::StructureDiff& diff) : comparison_(comparison) {
  for (const compare::Change& change : diff.changes) all_.push_back({change.nodes, &change});
  for (const NodeId node : diff.removed) all_.push_back({{.a = node}});
  for (const NodeId node : diff.added) all_.push_back({{.b = node}});
  std::map<std::string, std::size_t> counts;
  for (std::uint32_t row = 0; row < all_.size(); ++row) {
    ++counts[text_at(all_[row], kind_column)];
    rows_.push_back(row);
  }
  filters_ = {"all"};
  for (const auto& [kind, count] : counts) filters_.push_back(concat(kind, " ", grouped_text(count)));
}

std::string ChangesTable::text_at(const Row& row, std::size_t column) const {
  const Model& model = comparison_.workspace(side_of(row.nodes)).model;
  const NodeId node = node_on(side_of(row.nodes), row.nodes);
  if (column == node_column) return id_of(model, node);
  if (column == kind_column)
    return std::string(row.change ? name_of(row.change->kind) : row.nodes.b ? "added" : "removed");
  if (!row.change) return printable(model[model[node].type]);
  const compare::Change& change = *row.change;
  if (change.kind == compare::ChangeKind::attribute) return printable(change.text());
  return printable(change.detail.empty() ? concat(change.before, " → ", change.after) : change.detail);
}

void ChangesTable::draw() {
  const bool is_filtered = filters_.size() > 2 && ui::choice(filters_, filter_);
  std::optional<DetailSection> details;
  if (chosen_) {
    const Row& row = all_[*chosen_];
    details.emplace();
    if (row.change) describe_change(*details, *row.change);
    for (const Side side : {Side::a, Side::b}) {
      const std::string id = id_of(comparison_.workspace(side).model, node_on(side, row.nodes));
      details->rows.push_back({{concat("in ", name_of(side)), id.empty() ? "none" : id}});
    }
  }
  const auto color_at = [&](std::size_t index) {
    const Row& row = all_[rows_[index]];
    return color_of(row.change ? Mark::changed : row.nodes.b ? Mark::added : Mark::removed);
  };
  const ui::TableEvents events = table_with_details(
      {.name = "changes",
       .columns = {{"Node", 3}, {"Change", 1.8F}, {"What", 4}},
       .row_count = rows_.size(),
       .text_at = [&](std::size_t row, std::size_t column) { return text_at(all_[rows_[row]], column); },
       .is_selected = [&](std::size_t row) { return chosen_ == rows_[row]; },
       .mark_of = color_at,
       .order = &order_},
      details);
  if (events.pressed_row) {
    chosen_ = rows_[*events.pressed_row];
    const compare::NodePair& nodes = all_[*chosen_].nodes;
    show_node(comparison_, side_of(nodes), node_on(side_of(nodes), nodes));
  }
  if (!is_filtered && !events.order_changed) return;
  rows_.clear();
  std::vector<std::string> keys(all_.size());
  for (std::uint32_t row = 0; row < all_.size(); ++row) {
    if (filter_ == 0 || filters_[filter_].starts_with(text_at(all_[row], kind_column))) rows_.push_back(row);
    if (order_.column) keys[row] = text_at(all_[row], *order_.column);
  }
  ui::sort_rows(rows_, order_, [&](std::uint32_t a, std::uint32_t b, std::size_t) { return keys[a] < keys[b]; });
}

}  // namespace tl
