#pragma once

#include <vector>

#include "cli/terminal.h"
#include "core/model.h"

namespace tl::cli {

// Severity, node and message of each of the model's diagnostics.
inline std::vector<Row> diagnostic_rows(const Model& model) {
  std::vector<Row> rows;
  for (const Diagnostic& item : model.diagnostics()) {
    rows.push_back({std::string(name_of(item.severity)), std::string(item.node ? model[model[item.node].id] : ""),
                    std::string(model[item.message])});
  }
  return rows;
}

}  // namespace tl::cli
