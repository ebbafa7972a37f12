#pragma once

#include "formats/format.h"

namespace tl {

const Format& openvino_format();

}  // namespace tl
