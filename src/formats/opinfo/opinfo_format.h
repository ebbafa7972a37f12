#pragma once

#include "formats/format.h"

namespace tl {

const Format& opinfo_format();

}  // namespace tl
