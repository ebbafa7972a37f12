#include <algorithm>
#include <map>

#include "api/check.h"
#include "api/inspect.h"
#include "api/open.h"
#include "cli/commands.h"
#include "cli/findings.h"
#include "cli/shape_argument.h"

namespace tl::cli {
namespace {

std::vector<Row> summary_rows(const Model& model) {
  const ModelHeader& header = model.header;
  std::vector<Row> rows{{"format", concat(model[header.title], " ", model[header.version])}};
  if (!header.name.empty()) rows.push_back({"name", std::string(model[header.name])});
  if (!model.graphs().empty())
    rows.push_back(
        {"size", concat(counted(model.nodes().size(), "node"), " in ", counted(model.graphs().size(), "graph"))});
  for (const Attribute& entry : model[header.metadata])
    rows.push_back({entry.name, shortened(literal_text(entry.value), 100)});
  return rows;
}

std::vector<Row> value_rows(const Model& model, Range<ValueId> values) {
  std::vector<Row> rows;
  for (const ValueId id : model[values]) {
    if (!id) continue;
    const Value& value = model[id];
    Row& row = rows.emplace_back(
        Row{std::string(model[value.id]), type_text(model.type_of(id)), std::string(model[value.layout])});
    const Quantization& quantization = value.quantization;
    if (quantization.scales.empty()) continue;
    row.push_back(concat("scale ", join(model[quantization.scales], ", "), "; zero point ",
                         join(model[quantization.zero_points], ", ")));
  }
  return rows;
}

std::vector<Row> operator_rows(const Model& model) {
  std::map<std::string_view, std::size_t> counts;
  for (const Node& node : model.nodes()) ++counts[model[node.type]];
  std::vector<Row> rows;
  rows.reserve(counts.size());
  for (const auto& [type, count] : counts) rows.push_back({std::string(type), grouped_text(count)});
  return rows;
}

std::vector<Row> cost_rows(const Cost& cost) {
  std::vector<Row> rows;
  rows.reserve(cost_columns.size());
  for (const CostColumn& column : cost_columns) rows.push_back({lower_case(column.title), column.text_of(cost)});
  return rows;
}

std::vector<Row> listing_rows(const Model& model, const Listing& listing) {
  std::vector<Row> rows(1);
  for (const Text column : model[listing.columns]) rows[0].emplace_back(model[column]);
  for (const PackedAttributes packed : model[listing.rows]) {
    const Attributes fields = model[packed];
    Row& row = rows.emplace_back();
    for (const Text column : model[listing.columns]) {
      const Literal* cell = find_attribute(fields, model[column]);
      row.push_back(cell != nullptr ? shortened(literal_text(*cell), 100) : "");
    }
  }
  return rows;
}

}  // namespace

ExitStatus inspect_command(const Arguments& arguments) {
  Document document = open_paths(arguments.files);
  const Program program = check(document, input_sizes_of(arguments));
  const Model& model = document.model;
  const ModelCost cost = cost_of(model, program);
  if (arguments.json) {
    print_json(describe_model(model, cost));
    return fine;
  }
  print_table("", summary_rows(model));
  if (!model.graphs().empty()) {
    print_table("Inputs", value_rows(model, model.graphs()[0].inputs));
    print_table("Outputs", value_rows(model, model.graphs()[0].outputs));
    print_table("Cost", cost_rows(cost.total));
  }
  print_table("Operators", operator_rows(model));
  // Beside a graph, a file's tables are detail, which --json has.
  for (const Listing& listing : model.listings()) {
    print_table(model[listing.title], model.graphs().empty()
                                          ? listing_rows(model, listing)
                                          : std::vector<Row>{Row{counted(listing.rows.count, "row")}});
  }
  print_table("Diagnostics", diagnostic_rows(model));
  return fine;
}

}  // namespace tl::cli
