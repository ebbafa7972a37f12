#pragma once

#include "formats/document.h"

namespace tl::xmodel {

// Gives each node that stands for an operator of the quantiser's own graph the annotation `nndct`: that operator's
// name, and those of its attributes that the export has kept.
void annotate_nndct(Document& document);

}  // namespace tl::xmodel
