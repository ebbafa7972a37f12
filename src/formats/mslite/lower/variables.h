// A stored tensor that Assign or AssignAdd writes is a variable: each node reads what it holds at that point, and it
// keeps its value from one run to the next.
#pragma once

#include "formats/lowering.h"

namespace tl::mslite {

Var read_variable(Lowering& lowering, ValueId value);

}  // namespace tl::mslite
