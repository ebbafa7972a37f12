// The checks that hold for every format. Each reports into the model's diagnostics.
#pragma once

#include "catalog/catalog.h"
#include "core/model.h"

namespace tl {

// Each node's version, operands and attributes, against its definition.
void check_operators(Model& model, const Catalog& catalog);

// Values that nothing produces or that are produced twice, and cycles.
void check_connections(Model& model);

// Constants whose bytes do not fit their shape or their file, and scales that do not fit their tensor.
void check_constants(Model& model);

}  // namespace tl
