#pragma once

#include "runtime/plan.h"

namespace tl::runtime {

// Gives a Kernel to each step that can have one. Elementwise steps go into the kernel of the step that alone reads
// them, together with one convolution, product, pool or reduction before them. Requirements that always hold are
// dropped.
void fuse(Plan& plan, ReadCounts& reads);

}  // namespace tl::runtime
