#pragma once

#include "formats/document.h"

namespace tl {

// Adds everything that is wrong with the document to its model's diagnostics, each finding once.
void check(Document& document);

}  // namespace tl
