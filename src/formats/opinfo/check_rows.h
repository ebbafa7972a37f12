#pragma once

#include "core/model.h"

namespace tl::opinfo {

// Reports blank names, rows that do not have one cell for each port, and dtypes that MindSpore does not have.
void check_rows(Model& model);

}  // namespace tl::opinfo
