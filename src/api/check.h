#pragma once

#include <span>

#include "api/shapes.h"
#include "formats/document.h"

namespace tl {

// Adds everything that is wrong with the document to its model's diagnostics, each finding once, and fills in its
// shapes. Returns the Program of infer_shapes, which is empty for a document with no graph.
Program check(Document& document, std::span<const NamedShape> input_sizes = {});

}  // namespace tl
