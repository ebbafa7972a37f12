// The tables of the Compare panel. Each fills the rest of its region, with the details of its chosen row under it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "viewer/compare/comparison.h"
#include "viewer/details.h"
#include "viewer/ui/table.h"

namespace tl {

// Added, removed and changed nodes.
class ChangesTable {
 public:
  ChangesTable(Comparison& comparison, const compare::StructureDiff& diff);

  void draw();

 private:
  struct Row {
    compare::NodePair nodes;  // An added or removed node has no partner.
    const compare::Change* change = nullptr;
  };

  std::string text_at(const Row& row, std::size_t column) const;

  Comparison& comparison_;
  std::vector<Row> all_;
  std::vector<std::string> filters_;  // "All", and then each kind that there is, with its count.
  std::size_t filter_ = 0;
  std::vector<std::uint32_t> rows_;
  ui::TableOrder order_;
  std::optional<std::uint32_t> chosen_;
};

// Paired values, ranked, and those with no partner: of two models, or of a model and its dumps.
class ValuesTable {
 public:
  ValuesTable(Comparison& comparison, const compare::ValueDiff& diff, bool is_of_dumps);

  void draw();

 private:
  const Model& model_of(Side side) const { return comparison_.workspace(is_of_dumps_ ? Side::a : side).model; }
  void draw_summary();
  void draw_pairs();
  void draw_lone();
  std::string text_at(const compare::ValuePair& pair, std::size_t column) const;
  void rank();

  Comparison& comparison_;
  const compare::ValueDiff& diff_;
  bool is_of_dumps_;
  std::size_t list_ = 0;  // The pairs, or the values with no partner.
  std::vector<std::uint32_t> rows_;
  ui::TableOrder order_;
  std::optional<std::uint32_t> chosen_;
};

// Draws the table and, where a row is chosen, its details under it.
ui::TableEvents table_with_details(const ui::Table& table, const std::optional<DetailSection>& details);
// Selects the node and brings it into sight, on the side that then is the active one.
void show_node(Comparison& comparison, Side side, NodeId node);

}  // namespace tl
