#include "api/check.h"

#include <unordered_map>

#include "analysis/checks.h"
#include "core/text.h"
#include "formats/format.h"

namespace tl {
namespace {

// Shape inference stumbles over what the checks have already found, and says so in other words. From `first` on, a
// finding about a node that had an error becomes a repeat of that error.
void prefer_earlier_errors(Model& model, std::size_t first) {
  std::unordered_map<std::uint32_t, Diagnostic> errors;
  for (std::uint32_t index = 0; index < model.diagnostics().size(); ++index) {
    Diagnostic& finding = model[Id<Diagnostic>{index}];
    if (!finding.node || finding.severity != Severity::error) continue;
    if (index < first) {
      errors.try_emplace(finding.node.index, finding);
    } else if (const auto earlier = errors.find(finding.node.index); earlier != errors.end()) {
      finding = earlier->second;
    }
  }
}

void note_missing_files(Model& model) {
  for (const ModelFile& file : model.files()) {
    if (!file.is_missing) continue;
    model.report(Severity::note, {}, concat("the weights are in ", model[file.name], ", which is missing"));
  }
}

}  // namespace

Program check(Document& document, std::span<const NamedShape> input_sizes) {
  Model& model = document.model;
  check_operators(model, document.catalog);
  check_connections(model);
  check_constants(model);
  document.format->check(document);
  note_missing_files(model);
  const std::size_t checked = model.diagnostics().size();
  Program program = model.graphs().empty() ? Program{} : infer_shapes(document, input_sizes);
  prefer_earlier_errors(model, checked);
  model.drop_repeated_diagnostics();
  return program;
}

}  // namespace tl
