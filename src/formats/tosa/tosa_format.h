#pragma once

#include "formats/format.h"

namespace tl {

const Format& tosa_format();

}  // namespace tl
