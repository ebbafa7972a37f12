#pragma once

#include "formats/format.h"

namespace tl {

const Format& tflite_format();

}  // namespace tl
