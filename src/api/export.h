#pragma once

#include <vector>

#include "analysis/cost.h"
#include "core/error.h"
#include "formats/document.h"
#include "io/byte_sink.h"

namespace tl {

struct ExportReport {
  std::size_t written = 0;
  std::vector<Error> skipped;  // One for each constant that could not be read, or held in a .npy.
};

// Writes every constant into a .npz, by its id, widening the types that NumPy lacks. Throws if there are constants and
// none can be read.
ExportReport export_weights(const Document& document, ByteSink& sink);

// A row for each operator, and for other nodes that own weights. A figure that is not known in full is an empty cell.
std::string cost_csv(const Model& model, const ModelCost& cost);

}  // namespace tl
