#pragma once

#include "formats/format.h"

namespace tl::mslite {

// Tensor i of the file becomes value i, node i node i, and subgraph i graph i.
void decode_model(const Source& file, const FindFile& find_file, Document& document);

}  // namespace tl::mslite
