#pragma once

#include "formats/format.h"

namespace tl {

const Format& onnx_format();

}  // namespace tl
