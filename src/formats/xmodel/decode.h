#pragma once

#include "formats/document.h"

namespace tl::xmodel {

void decode(const Source& file, Document& document);

// Whether the model holds code for a DPU.
bool is_compiled(const Model& model);

}  // namespace tl::xmodel
