// Rows of cells, from the CSV and JSON files that people make.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/attribute.h"

namespace tl {

using TextRow = std::vector<std::string>;
using TextRows = std::vector<TextRow>;

// By RFC 4180, with any line ending. Cells are trimmed, and empty rows are left out.
TextRows csv_rows(std::string_view text, char separator);
// One reading for each of tab, semicolon, comma and bar: the caller knows best which makes sense.
std::vector<TextRows> csv_readings(std::string_view text);

// One reading for each list or map near the top, the outermost first. A member is a row, whose first cell is its key if
// it has one. Where members are maps, a first row holds their keys.
std::vector<TextRows> json_readings(const Literal& json);

// The numbers of one column, of which an empty cell, a dash, "n/a" or "null" is NaN. They may have a decimal comma,
// grouped digits, and one unit that all share. Throws `invalid`, naming the cell, for anything else, and where "1,234"
// could be either.
std::vector<double> numbers_of(const std::vector<std::string_view>& cells);
// Whether it starts as a number does.
bool looks_like_number(std::string_view cell);

}  // namespace tl
