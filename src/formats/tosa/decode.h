#pragma once

#include "formats/document.h"
#include "formats/flatbuffer/table.h"
#include "formats/tosa/edition.h"

namespace tl::tosa {

// Fills the header, and makes a graph of each block. The document has its catalog; constants are in its first source.
void decode_graphs(const flatbuffer::Table& root, const Edition& edition, Document& document);

}  // namespace tl::tosa
