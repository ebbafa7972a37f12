#include "cli/diff_report.h"

#include <array>
#include <cmath>
#include <cstdio>

#include "analysis/compare/weights.h"
#include "cli/terminal.h"

namespace tl::cli {
namespace {

using namespace compare;

template <class T>
std::string id_of(const Model& model, Id<T> id) {
  return id ? std::string(model[model[id].id]) : "";
}

std::string type_of(const Model& model, NodeId node) { return node ? std::string(model[model[node].type]) : "input"; }

// A value goes by the name of its node, unless that has several.
std::string label_of(const Model& model, NodeId node, ValueId value) {
  return node && model[node].outputs.count == 1 ? id_of(model, node) : id_of(model, value);
}

std::string fixed_text(double number, int decimals) {
  if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, number);
  return digits.data();
}

void add_figures(Row& row, const std::optional<Agreement>& agreement) {
  row.push_back(agreement ? fixed_text(agreement->cosine, 6) : "-");
  row.push_back(agreement ? fixed_text(agreement->sqnr, 1) : "-");
  row.push_back(agreement ? brief_text(agreement->largest_error) : "-");
}

std::string outcome_text(const ValuePair& pair) {
  std::string text(name_of(pair.outcome));
  if (!pair.total) text += concat(", ", shape_text(pair.shape_a), " → ", shape_text(pair.shape_b));
  return concat(text, pair.is_transposed ? ", transposed" : "", pair.is_fitted ? ", scale fitted" : "",
                pair.is_clipped ? ", clipped" : "");
}

void print_nodes(std::string_view heading, const Model& model, const std::vector<NodeId>& nodes) {
  std::vector<Row> rows;
  rows.reserve(nodes.size());
  for (const NodeId node : nodes) rows.push_back({id_of(model, node), type_of(model, node)});
  print_table(heading, rows);
}

void print_lone(std::string_view heading, const Model& model, const std::vector<LoneValue>& values) {
  std::vector<Row> rows;
  rows.reserve(values.size());
  for (const auto& [value, node, within] : values)
    rows.push_back(
        {label_of(model, node, value), type_of(model, node), within ? "leads to " + id_of(model, within) : ""});
  print_table(heading, rows);
}

std::string heading_of(std::string_view subject, Ranking ranking) {
  return concat(subject, ranking == Ranking::order ? ", in the order of the run" : ", the worst first");
}

}  // namespace

void print_structure(const Model& a, const Model& b, const StructureDiff& structure) {
  print_nodes("Removed", a, structure.removed);
  print_nodes("Added", b, structure.added);
  std::vector<Row> rows;
  NodeId last;
  std::size_t changed = 0;
  for (const Change& change : structure.changes) {
    const bool is_first = change.nodes.b != last;
    last = change.nodes.b;
    changed += is_first ? 1 : 0;
    rows.push_back({is_first ? id_of(b, last) : "", is_first ? type_of(b, last) : "", std::string(name_of(change.kind)),
                    change.text()});
  }
  print_table("Changed", rows);
  if (!structure.is_empty()) print_line("");
  print_line(concat(counted(structure.matches.size(), "node"), " matched, ", changed, " of them changed; ",
                    structure.added.size(), " added, ", structure.removed.size(), " removed.",
                    structure.notes.empty() ? "" : " Not all weights could be compared."));
}

void print_values(const Model& a, const Model& b, const ValueDiff& values, Ranking ranking) {
  print_lone("Values of A with no partner", a, values.lone_a);
  print_lone("Values of B with no partner", b, values.lone_b);
  std::vector<Row> rows{{"A", "B", "Operator", "Cosine", "SQNR dB", "Largest error", "Own SQNR dB", "Outcome"}};
  for (const std::uint32_t index : values.ranked(ranking)) {
    const ValuePair& pair = values.pairs[index];
    Row row{label_of(a, pair.nodes.a, pair.a), label_of(b, pair.nodes.b, pair.b), type_of(b, pair.nodes.b)};
    add_figures(row, pair.total);
    row.push_back(pair.own ? fixed_text(pair.own->sqnr, 1) : "-");
    row.push_back(outcome_text(pair));
    rows.push_back(std::move(row));
  }
  if (!values.pairs.empty()) print_table(heading_of("Values", ranking), rows);
  print_line("");
  print_line(values.summary);
}

void print_dumps(const Model& model, const ValueDiff& values, Ranking ranking) {
  print_lone("Values with no dump", model, values.lone_a);
  std::vector<Row> rows;
  rows.reserve(values.lone_files.size());
  for (const std::string& file : values.lone_files) rows.push_back({file});
  print_table("Files that hold no computed value", rows);
  rows = {{"Value", "File", "Cosine", "SQNR dB", "Largest error", "First index", "Outcome"}};
  for (const std::uint32_t index : values.ranked(ranking)) {
    const ValuePair& pair = values.pairs[index];
    Row row{id_of(model, pair.a), pair.file};
    add_figures(row, pair.total);
    row.push_back(pair.mismatch ? concat("[", join(pair.mismatch->index, ", "), "]") : "-");
    row.push_back(outcome_text(pair));
    rows.push_back(std::move(row));
  }
  print_table(heading_of("Dumps", ranking), rows);
  print_line("");
  print_line(values.summary);
}

}  // namespace tl::cli
