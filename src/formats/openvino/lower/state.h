#pragma once

#include "formats/lowering.h"

namespace tl::openvino {

// Call it after the entry graph's nodes. No edge orders a variable's write after its read, so all writes come last.
void write_states(Lowering& lowering);

}  // namespace tl::openvino
