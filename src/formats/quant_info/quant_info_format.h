#pragma once

#include "formats/format.h"

namespace tl {

const Format& quant_info_format();

}  // namespace tl
