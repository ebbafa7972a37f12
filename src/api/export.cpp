#include "api/export.h"

#include "formats/format.h"
#include "io/npz.h"

namespace tl {

ExportReport export_weights(const Document& document, ByteSink& sink) {
  const Model& model = document.model;
  ExportReport report;
  NpzWriter writer(sink);
  for (ValueId value{0}; value.index < model.values().size(); ++value.index) {
    if (!model[value].is_constant) continue;
    const std::string_view id = model[model[value].id];
    Tensor tensor;
    try {
      tensor = document.format->read_constant(document, value);
    } catch (const Error& error) {
      report.skipped.emplace_back(error.kind(), concat("constant ", id, ": ", error.cause()));
      continue;
    }
    writer.add(id, tensor);
    ++report.written;
  }
  if (report.written == 0 && !report.skipped.empty()) throw Error(report.skipped.front());
  writer.finish();
  return report;
}

}  // namespace tl
