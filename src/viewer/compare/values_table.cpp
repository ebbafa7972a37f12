#include <algorithm>
#include <array>

#include "core/text.h"
#include "viewer/compare/marks.h"
#include "viewer/compare/result_tables.h"
#include "viewer/compare/wording.h"

namespace tl {
namespace {

// Against dumps, the last column has the first index that differs.
enum ValueColumn : std::uint8_t { value_column, cosine_column, sqnr_column, error_column, own_column };

constexpr std::array rankings{compare::Ranking::order, compare::Ranking::cosine, compare::Ranking::sqnr,
                              compare::Ranking::largest_error, compare::Ranking::own_sqnr};

}  // namespace

ValuesTable::ValuesTable(Comparison& comparison, const compare::ValueDiff& diff, bool is_of_dumps)
    : comparison_(comparison), diff_(diff), is_of_dumps_(is_of_dumps) {
  if (!is_of_dumps) order_.column = sqnr_column;
  rank();
}

void ValuesTable::draw() {
  draw_summary();
  const std::size_t lone = diff_.lone_a.size() + diff_.lone_b.size() + diff_.lone_files.size();
  const std::array lists{counted(diff_.pairs.size(), "pair"), concat(grouped_text(lone), " with no partner")};
  ui::choice(lists, list_);
  if (list_ == 0) return draw_pairs();
  draw_lone();
}

void ValuesTable::draw_summary() {
  const std::string summary = printable(diff_.summary);
  if (!diff_.diverges()) {
    const bool drifts = std::ranges::contains(diff_.pairs, compare::Outcome::inherited, &compare::ValuePair::outcome);
    ui::paragraph(summary, drifts ? ui::theme().text : ui::theme().good);
  } else if (ui::notice(Severity::error, is_of_dumps_ ? "First difference" : "First divergence", summary, true)) {
    list_ = 0;
    chosen_ = diff_.first_pair;
    show_node(comparison_, is_of_dumps_ ? Side::a : Side::b, diff_.first_divergence);
  }
  if (!diff_.notes.empty()) ui::paragraph(printable(join(diff_.notes, "; ")), ui::theme().quiet, ui::Style::small);
}

std::string ValuesTable::text_at(const compare::ValuePair& pair, std::size_t column) const {
  if (column == value_column) return is_of_dumps_ ? id_of(model_of(Side::a), pair.a) : id_of(model_of(Side::b), pair.b);
  if (column == own_column && is_of_dumps_) return pair.mismatch ? index_text(pair.mismatch->index) : "";
  if (column == own_column) return pair.own ? decibels_text(pair.own->sqnr) : "";
  if (!pair.total) return "";
  if (column == cosine_column) return cosine_text(pair.total->cosine);
  return column == sqnr_column ? decibels_text(pair.total->sqnr) : brief_text(pair.total->largest_error);
}

void ValuesTable::draw_pairs() {
  std::optional<DetailSection> details;
  if (chosen_) {
    describe_pair(details.emplace(), diff_.pairs[*chosen_], model_of(Side::a),
                  is_of_dumps_ ? nullptr : &model_of(Side::b));
  }
  const auto figure = [](const char* title, float share) {
    return ui::Column{title, share, ui::Style::body, ui::Align::right};
  };
  const ui::TableEvents events = table_with_details(
      {.name = "pairs",
       .columns = {{"Value", 3.4F},
                   figure("Cosine", 1.4F),
                   figure("SQNR", 1.4F),
                   figure("Max error", 1.6F),
                   is_of_dumps_ ? figure("First at", 2) : figure("Own SQNR", 1.7F)},
       .row_count = rows_.size(),
       .text_at = [&](std::size_t row, std::size_t column) { return text_at(diff_.pairs[rows_[row]], column); },
       .is_selected = [&](std::size_t row) { return chosen_ == rows_[row]; },
       .mark_of = [&](std::size_t row) { return color_of(mark_of(diff_.pairs[rows_[row]].outcome)); },
       .order = &order_},
      details);
  if (events.pressed_row) {
    chosen_ = rows_[*events.pressed_row];
    show_node(comparison_, is_of_dumps_ ? Side::a : Side::b, diff_.pairs[*chosen_].nodes.b);
  }
  if (events.order_changed) rank();
}

// Those of A, then those of B, then the files.
void ValuesTable::draw_lone() {
  const std::size_t values = diff_.lone_a.size() + diff_.lone_b.size();
  const auto side_at = [&](std::size_t row) { return row < diff_.lone_a.size() ? Side::a : Side::b; };
  const auto lone_at = [&](std::size_t row) {
    return side_at(row) == Side::a ? diff_.lone_a[row] : diff_.lone_b[row - diff_.lone_a.size()];
  };
  const auto text_of = [&](std::size_t row, std::size_t column) -> std::string {
    if (row >= values) return std::array<std::string, 3>{printable(diff_.lone_files[row - values]), "dumps"}[column];
    const Model& model = model_of(side_at(row));
    if (column == 1) return std::string(is_of_dumps_ ? "model" : name_of(side_at(row)));
    return column == 0 ? id_of(model, lone_at(row).value) : id_of(model, lone_at(row).within);
  };
  const ui::TableEvents events = ui::table({.name = "lone",
                                            .columns = {{"Value", 3}, {"Only in", 1}, {"Leads to", 3}},
                                            .row_count = values + diff_.lone_files.size(),
                                            .text_at = text_of});
  if (const auto row = events.pressed_row; row && *row < values) {
    show_node(comparison_, is_of_dumps_ ? Side::a : side_at(*row), lone_at(*row).node);
  }
}

// The first press on a title puts the worst first.
void ValuesTable::rank() {
  rows_ = diff_.ranked(rankings[order_.column.value_or(value_column)]);
  if (order_.is_descending) std::ranges::reverse(rows_);
}

}  // namespace tl
