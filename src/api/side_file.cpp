#include "api/side_file.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/error.h"
#include "core/literal_json.h"
#include "io/labels.h"
#include "io/table_text.h"

namespace tl {
namespace {

constexpr std::size_t most_columns = 64;

class NodeNames {
 public:
  // Ids come first, since only they are sure to be unique.
  explicit NodeNames(const Model& model) {
    const auto nodes = model.nodes();
    for (NodeId node{0}; node.index < nodes.size(); ++node.index) nodes_.emplace(model[model[node].id], node);
    for (NodeId node{0}; node.index < nodes.size(); ++node.index) {
      nodes_.emplace(model[model[node].name], node);
      for (const Port& port : model[model[node].outputs]) {
        if (!port.value) continue;
        nodes_.emplace(model[model[port.value].id], node);
        for (const Text alias : model[model[port.value].aliases]) nodes_.emplace(model[alias], node);
      }
    }
    nodes_.erase("");
  }

  NodeId find(const TextRow& row, std::size_t column) const {
    const auto found = column < row.size() ? nodes_.find(row[column]) : nodes_.end();
    return found == nodes_.end() ? NodeId{} : found->second;
  }

 private:
  std::unordered_map<std::string_view, NodeId> nodes_;
};

std::string_view cell_at(const TextRow& row, std::size_t column) {
  return column < row.size() ? std::string_view(row[column]) : "";
}

// The reading of a file, and its column, in which most rows name a node and have a number.
struct NameColumn {
  const TextRows* rows = nullptr;
  std::size_t column = 0;
  std::size_t matches = 0;
};

NameColumn name_column_of(const std::vector<TextRows>& readings, const NodeNames& names) {
  NameColumn best;
  for (const TextRows& rows : readings) {
    std::array<std::size_t, most_columns> matches{};
    for (const TextRow& row : rows) {
      const auto numbers = std::ranges::count_if(row, looks_like_number);
      for (std::size_t column = 0; column < std::min(row.size(), most_columns); ++column) {
        if (!names.find(row, column) || numbers <= (looks_like_number(row[column]) ? 1 : 0)) continue;
        if (++matches[column] > best.matches) best = {&rows, column, matches[column]};
      }
    }
  }
  return best;
}

// A header is the last row above the figures that has words where they have numbers.
std::string title_of(std::span<const TextRow> above, std::size_t column) {
  const auto header = std::find_if(above.rbegin(), above.rend(), [&](const TextRow& row) {
    return !cell_at(row, column).empty() && !looks_like_number(row[column]);
  });
  return header == above.rend() ? "" : (*header)[column];
}

NodeFigures figures_of(const Model& model, const NameColumn& named, const NodeNames& names) {
  const TextRows& rows = *named.rows;
  NodeFigures figures;
  std::vector<const TextRow*> matched;
  std::size_t width = 0;
  for (const TextRow& row : rows) {
    if (std::ranges::none_of(row, looks_like_number) && matched.empty()) continue;
    if (names.find(row, named.column)) {
      matched.push_back(&row);
      width = std::max(width, std::min(row.size(), most_columns));
    } else if (!cell_at(row, named.column).empty() && std::ranges::any_of(row, looks_like_number)) {
      figures.strangers.push_back(row[named.column]);
    }
  }
  figures.matched_rows = matched.size();

  const std::span<const TextRow> above(rows.data(), matched.front());
  const bool has_titles = !title_of(above, named.column + 1).empty();
  std::optional<Error> refusal;
  for (std::size_t column = 0; column < width; ++column) {
    std::vector<std::string_view> cells(matched.size());
    std::ranges::transform(matched, cells.begin(), [&](const TextRow* row) { return cell_at(*row, column); });
    if (column == named.column || std::ranges::none_of(cells, looks_like_number)) continue;
    FigureColumn figure{title_of(above, column), std::vector<double>(model.nodes().size(), NAN)};
    if (has_titles && figure.title.empty() && column > named.column) {
      fail_invalid("some rows have more cells than the header: a number with a comma in it needs quotes");
    }
    // A spreadsheet's row numbers.
    if (has_titles && figure.title.empty()) continue;
    try {
      const std::vector<double> numbers = numbers_of(cells);
      for (std::size_t row = 0; row < matched.size(); ++row) {
        double& sum = figure.by_node[names.find(*matched[row], named.column).index];
        if (!std::isnan(numbers[row])) sum = (std::isnan(sum) ? 0 : sum) + numbers[row];
      }
      figures.columns.push_back(std::move(figure));
    } catch (const Error& error) {
      // Shapes and dates start as numbers do, and should not spoil the other columns.
      refusal = error;
      figures.refusals.push_back(
          concat(figure.title.empty() ? concat("Column ", column + 1) : figure.title, ": ", error.cause()));
    }
  }
  if (figures.columns.empty()) fail_invalid(refusal ? refusal->cause() : "no column holds numbers");
  return figures;
}

SideFile side_file_of(const Model& model, std::string_view file_name, std::string_view text, SidePurpose purpose) {
  const std::string extension = lower_case(extension_of(file_name));
  const std::optional<Literal> json = extension == ".json" ? std::optional(parse_json(text)) : std::nullopt;
  if (json && purpose == SidePurpose::any) {
    if (std::optional<TosaTest> test = tosa_test_in(*json)) return std::move(*test);
  }
  if (purpose != SidePurpose::labels) {
    const NodeNames names(model);
    const std::vector<TextRows> readings = json ? json_readings(*json) : csv_readings(text);
    const NameColumn named = name_column_of(readings, names);
    // One of a thousand labels may happen to be a node's name too.
    const bool is_chance =
        named.rows != nullptr && purpose == SidePurpose::any && named.matches < 3 && named.rows->size() > 20;
    if (named.rows != nullptr && !is_chance) return figures_of(model, named, names);
  }
  const std::string no_names = concat("no row holds both a number and the name of a node, such as ",
                                      model.nodes().empty() ? "" : model[model.nodes()[model.nodes().size() / 2].id]);
  if (purpose == SidePurpose::figures) fail_invalid(no_names);
  try {
    Labels labels = json ? labels_in_json(*json) : labels_in_lines(text);
    const auto ends_in_number = [](const std::string& label) {
      const std::size_t gap = label.find_last_of(",;\t");
      return gap != std::string::npos && looks_like_number(trim(std::string_view(label).substr(gap + 1)));
    };
    if (std::ranges::count_if(labels, ends_in_number) * 2 < std::ssize(labels) || purpose == SidePurpose::labels)
      return labels;
  } catch (const Error& error) {
    if (purpose == SidePurpose::labels) throw;
    fail_invalid(no_names, "; nor is it a list of labels: ", error.cause());
  }
  fail_invalid(no_names);
}

}  // namespace

SideFile read_side_file(const Model& model, std::string_view file_name, std::string_view text,
                        SidePurpose purpose) try {
  if (text.contains('\0')) fail_invalid("this is not text, or it is UTF-16 with no byte-order mark: save it as UTF-8");
  return side_file_of(model, file_name, text, purpose);
} catch (Error& error) {
  error.name_file(file_name);
  throw;
}

}  // namespace tl
