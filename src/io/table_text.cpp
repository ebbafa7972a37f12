#include "io/table_text.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "core/error.h"

namespace tl {
namespace {

constexpr int deepest_table = 3;
constexpr std::size_t most_columns = 256;

bool is_container(const Literal& json) { return json.kind == Literal::Kind::list || json.kind == Literal::Kind::map; }

std::string cell_of(const Literal& json) {
  return json.kind == Literal::Kind::none || is_container(json) ? "" : std::string(trim(literal_text(json)));
}

TextRows rows_of(const Literal& json) {
  TextRows rows(1, TextRow(json.fields.empty() ? 0 : 1));
  std::unordered_map<std::string_view, std::size_t> columns;
  const auto add = [&](TextRow row, const Literal& member) {
    if (!is_container(member)) row.push_back(cell_of(member));
    for (const Literal& item : member.items) row.push_back(cell_of(item));
    for (const Attribute& field : member.fields) {
      if (columns.size() == most_columns && !columns.contains(field.name)) continue;
      const auto [column, is_new] = columns.emplace(field.name, rows[0].size());
      if (is_new) rows[0].push_back(field.name);
      row.resize(std::max(row.size(), column->second + 1));
      row[column->second] = cell_of(field.value);
    }
    rows.push_back(std::move(row));
  };
  for (const Literal& item : json.items) add({}, item);
  for (const Attribute& field : json.fields) add({field.name}, field.value);
  if (columns.empty()) rows.erase(rows.begin());
  return rows;
}

void add_readings(std::vector<TextRows>& readings, const Literal& json, int depth) {
  if (!is_container(json) || depth == deepest_table) return;
  readings.push_back(rows_of(json));
  for (const Attribute& field : json.fields) add_readings(readings, field.value, depth + 1);
}

// A cell as digits with their points and commas, and what follows them.
struct Spelling {
  std::string number;
  std::string unit;
};

Spelling spelling_of(std::string_view cell) {
  std::string text(cell);
  const auto replace = [&](std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at))
      text.replace(at, from.size(), to);
  };
  for (const std::string_view gap : {" ", "\u00A0", "\u202F", "'", "\u2019"}) replace(gap, "");
  replace("\u2212", "-");
  const std::size_t end = std::min(text.find_first_not_of("0123456789+-.,eE"), text.size());
  const std::size_t length = end == 0 ? 0 : text.find_last_not_of("eE", end - 1) + 1;
  return {text.substr(0, length), text.substr(length)};
}

// The decimal mark that this number shows its column to have, or 0.
char decimal_mark_in(std::string_view number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos) return 0;
  const char mark = number[last];
  const char other = mark == '.' ? ',' : '.';
  if (number.contains(other)) return mark;
  if (number.find(mark) != last) return other;
  const std::size_t first_digit = number.find_first_not_of("+-");
  const bool could_group = number.size() - last == 4 && last > first_digit && last - first_digit <= 3 &&
                           number[first_digit] != '0' && !number.contains('e');
  return could_group ? 0 : mark;
}

bool is_missing(std::string_view cell) {
  return std::ranges::contains(
      std::initializer_list<std::string_view>{"", "-", "\u2013", "\u2014", "n/a", "na", "#n/a", "nan", "null", "none"},
      lower_case(cell));
}

}  // namespace

TextRows csv_rows(std::string_view text, char separator) {
  TextRows rows;
  TextRow row;
  std::string cell;
  bool is_quoted = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : '\n';
    if (c == '"' && is_quoted && text.substr(at + 1).starts_with('"')) {
      cell += text[at++];
    } else if (c == '"' && (is_quoted || cell.empty())) {
      is_quoted = !is_quoted;
    } else if ((is_quoted && at < text.size()) || (c != separator && c != '\n' && c != '\r')) {
      if (c != ' ' || !cell.empty()) cell += c;
    } else {
      row.emplace_back(trim(cell));
      cell.clear();
      if (c == separator) continue;
      if (!std::ranges::all_of(row, &std::string::empty)) rows.push_back(row);
      row.clear();
    }
  }
  return rows;
}

std::vector<TextRows> csv_readings(std::string_view text) {
  return {csv_rows(text, '\t'), csv_rows(text, ';'), csv_rows(text, ','), csv_rows(text, '|')};
}

std::vector<TextRows> json_readings(const Literal& json) {
  std::vector<TextRows> readings;
  add_readings(readings, json, 0);
  return readings;
}

bool looks_like_number(std::string_view cell) {
  return spelling_of(cell).number.find_first_of("0123456789") != std::string::npos && !cell.starts_with('e');
}

std::vector<double> numbers_of(const std::vector<std::string_view>& cells) {
  char mark = 0;
  for (const std::string_view cell : cells) {
    const char shown = decimal_mark_in(spelling_of(cell).number);
    if (shown != 0 && mark != 0 && shown != mark)
      fail_invalid(cell, " has another decimal mark than the numbers above it");
    if (shown != 0) mark = shown;
  }
  std::vector<double> numbers(cells.size(), NAN);
  std::optional<std::string> shared_unit;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (is_missing(cells[index])) continue;
    auto [number, unit] = spelling_of(cells[index]);
    if (mark == 0 && number.contains(',')) {
      fail_invalid("the comma of ", cells[index],
                   " could be a decimal mark or could group digits: use a decimal point");
    }
    std::erase(number, mark == ',' ? '.' : ',');
    std::ranges::replace(number, ',', '.');
    const std::optional<double> value = parse_real(number);
    if (!value || !std::isfinite(*value) || unit.find_first_of("0123456789") != std::string::npos) {
      fail_invalid(cells[index], " is not a finite number");
    }
    if (shared_unit.value_or(unit) != unit) fail_invalid(cells[index], " has another unit than the numbers above it");
    shared_unit = std::move(unit);
    numbers[index] = *value;
  }
  return numbers;
}

}  // namespace tl
