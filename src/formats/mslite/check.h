#pragma once

#include "formats/document.h"

namespace tl::mslite {

// What the catalog and the shape rules cannot tell: compressed data, scales, and what the runtime would ignore.
void check_model(Document& document);

}  // namespace tl::mslite
