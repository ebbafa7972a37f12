#pragma once

#include "formats/format.h"

namespace tl {

const Format& mslite_format();

}  // namespace tl
