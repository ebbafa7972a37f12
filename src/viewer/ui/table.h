// A table that fills the rest of its region, and costs only the rows that are in sight.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "viewer/ui/paint.h"

namespace tl::ui {

struct Column {
  std::string title;
  float share = 1;  // Of the width, against the other columns'.
  Style style = Style::body;
  Align align = Align::left;
};

struct TableOrder {
  std::optional<std::size_t> column;
  bool is_descending = false;
};

struct Table {
  const char* name;
  std::vector<Column> columns;
  std::size_t row_count = 0;
  std::function<std::string(std::size_t row, std::size_t column)> text_at;
  std::function<bool(std::size_t row)> is_selected;
  std::function<Color(std::size_t row)> mark_of;  // A dot before the row.
  TableOrder* order = nullptr;                    // With one, a press on a column's title changes it.
};

struct TableEvents {
  std::optional<std::size_t> pressed_row;
  bool order_changed = false;
};

TableEvents table(const Table& table);

// Sorts `rows` as the order asks; rows that tie, and all if it names no column, go by their own number.
void sort_rows(std::vector<std::uint32_t>& rows, const TableOrder& order,
               const std::function<bool(std::uint32_t a, std::uint32_t b, std::size_t column)>& is_less);

}  // namespace tl::ui
