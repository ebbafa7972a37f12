#pragma once

#include "formats/tflite/storage.h"

namespace tl::tflite {

// What the model says of itself. What it says of the entry graph's ends, such as labels, goes into their annotations.
// A damaged part is a warning, since the graph runs without it.
Attributes read_metadata(const flatbuffer::Table& root, const Storage& storage, Document& document);

}  // namespace tl::tflite
