#include "api/export.h"

#include "formats/format.h"
#include "io/csv.h"
#include "io/npy.h"
#include "io/npz.h"

namespace tl {

ExportReport export_weights(const Document& document, ByteSink& sink) {
  const Model& model = document.model;
  ExportReport report;
  NpzWriter writer(sink);
  for (ValueId value{0}; value.index < model.values().size(); ++value.index) {
    if (!model[value].is_constant) continue;
    const std::string_view id = model[model[value].id];
    Bytes npy;
    try {
      npy = write_npy(document.format->read_constant(document, value));
    } catch (const Error& error) {
      report.skipped.emplace_back(error.kind(), concat("constant ", id, ": ", error.cause()));
      continue;
    }
    writer.add(id, npy);
    ++report.written;
  }
  if (report.written == 0 && !report.skipped.empty()) throw Error(report.skipped.front());
  writer.finish();
  return report;
}

std::string cost_csv(const Model& model, const ModelCost& cost) {
  std::vector cells{Literal::of_string("id"), Literal::of_string("type")};
  for (const CostColumn& column : cost_columns) cells.push_back(Literal::of_string(column.key));
  std::string csv = csv_line(cells);
  for (std::size_t index = 0; index < cost.nodes.size(); ++index) {
    const Node& node = model.nodes()[index];
    if (node.role != NodeRole::operation && cost.nodes[index].weight_bytes.amount == 0) continue;
    cells = {Literal::of_string(model[node.id]), Literal::of_string(model[node.type])};
    for (const CostColumn& column : cost_columns) {
      const Figure figure = cost.nodes[index].*column.figure;
      cells.push_back(figure.is_complete ? Literal::of_unsigned(figure.amount) : Literal());
    }
    csv += csv_line(cells);
  }
  return csv;
}

}  // namespace tl
