#pragma once

#include "formats/document.h"

namespace tl::onnx {

// Marks as NCHW the images of two-dimensional convolutions and pools, and what elementwise steps make of them or
// make them from.
void mark_layouts(Document& document);

}  // namespace tl::onnx
