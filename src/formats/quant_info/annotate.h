#pragma once

#include "core/model.h"

namespace tl::quant_info {

// Gives each node that a row of `settings` names the annotation `quant_info`, reports fix points that disagree with the
// model's own, and adds the rows to the model as a table.
void annotate(const Model& settings, Model& model);

}  // namespace tl::quant_info
