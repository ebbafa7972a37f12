#pragma once

#include "formats/document.h"

namespace tl::onnx {

// ONNX gives scales and zero points to operators, not to tensors. Where they are constants of the model's own file,
// this writes them onto the integer values that they describe.
void mark_quantization(Document& document);

}  // namespace tl::onnx
