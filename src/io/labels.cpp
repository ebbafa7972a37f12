#include "io/labels.h"

#include <algorithm>
#include <optional>

#include "core/error.h"

namespace tl {
namespace {

constexpr std::int64_t most_classes = 1'000'000;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view separators = " \t:,;|";

std::string name_in(std::string_view text) {
  text = trim(text);
  if (text.size() > 10 && text[0] == 'n' && text.find_first_not_of(digits, 1) == 9 && separators.contains(text[9])) {
    text = trim(text.substr(10));
  }
  while (!text.empty() && separators.contains(text.back())) text.remove_suffix(1);
  const bool is_quoted = text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
}

void put(std::vector<std::string>& labels, std::int64_t index, std::string name) {
  if (index < 0 || index >= most_classes) fail_invalid(index, " cannot be the index of a class");
  labels.resize(std::max(labels.size(), static_cast<std::size_t>(index) + 1));
  labels[static_cast<std::size_t>(index)] = std::move(name);
}

struct NumberedLine {
  std::int64_t index;
  std::string name;
};

std::optional<NumberedLine> numbered(std::string_view line) {
  const std::size_t end = line.find_first_of(separators);
  const std::size_t start = line.find_first_not_of(separators, end);
  if (start == std::string_view::npos) return std::nullopt;
  const std::optional<std::int64_t> index = parse_integer(name_in(line.substr(0, end)));
  return index ? std::optional<NumberedLine>({*index, name_in(line.substr(start))}) : std::nullopt;
}

std::string name_of_item(const Literal& item) {
  if (item.kind == Literal::Kind::list && !item.items.empty()) return literal_text(item.items.back());
  if (item.kind != Literal::Kind::map) return item.kind == Literal::Kind::none ? "" : literal_text(item);
  for (const std::string_view key : {"display_name", "name", "label"}) {
    if (const Literal* name = find_attribute(item.fields, key)) return literal_text(*name);
  }
  fail_invalid("a class should have a name or a label, but one is ", shortened(literal_text(item), 60));
}

}  // namespace

std::vector<std::string> labels_in_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(trim(text), text.contains('\n') ? '\n' : '\r');
  if (lines.empty()) fail_invalid("the file is empty");
  std::vector<NumberedLine> rows;
  std::size_t plain_lines = 0;
  bool is_numbered = true;
  for (const std::string_view line : lines) {
    if (std::optional<NumberedLine> row = numbered(line)) {
      rows.push_back(std::move(*row));
    } else if (!name_in(line).empty() && !line.starts_with('#')) {
      // Only titles and a header, which come first, can go without a number.
      is_numbered &= rows.empty();
      ++plain_lines;
    }
  }
  std::vector<std::string> labels;
  if (is_numbered && rows.size() > plain_lines) {
    for (NumberedLine& row : rows) put(labels, row.index, std::move(row.name));
    return labels;
  }
  for (const std::string_view line : lines) {
    if (!line.empty() && !line.starts_with("# ")) labels.push_back(name_in(line));
  }
  if (labels.empty()) fail_invalid("it holds no labels");
  return labels;
}

std::vector<std::string> labels_in_json(const Literal& json) {
  for (const std::string_view key : {"id2label", "labels", "names", "classes", "categories"}) {
    const Literal* inner = find_attribute(json.fields, key);
    if (inner != nullptr && (!inner->items.empty() || !inner->fields.empty())) return labels_in_json(*inner);
  }
  std::vector<std::string> labels;
  for (const Literal& item : json.items) {
    const Literal* id = find_attribute(item.fields, "id");
    const bool has_index = id != nullptr && id->kind == Literal::Kind::integer;
    put(labels, has_index ? id->integer : std::ssize(labels), name_of_item(item));
  }
  for (const auto& [key, value, is_default] : json.fields) {
    if (const std::optional<std::int64_t> index = parse_integer(key)) {
      put(labels, *index, name_of_item(value));
    } else if (value.kind == Literal::Kind::integer) {
      put(labels, value.integer, key);
    } else {
      fail_invalid("labels should go by their index, but one goes by ", shortened(key, 60));
    }
  }
  if (labels.empty()) fail_invalid("it holds no labels");
  return labels;
}

}  // namespace tl
