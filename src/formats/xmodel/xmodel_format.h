#pragma once

#include "formats/format.h"

namespace tl {

const Format& xmodel_format();

}  // namespace tl
