#pragma once

#include "formats/format.h"

namespace tl::onnx {

// Whether the file's first fields are those of a ModelProto, which has no identifier.
bool starts_like_model(const ByteSource& file);

void decode(const Source& file, const FindFile& find_file, Document& document);

}  // namespace tl::onnx
