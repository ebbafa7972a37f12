#pragma once

#include "program/primitives/quantize.h"
#include "runtime/ops/integer_type.h"

namespace tl::runtime {

// One element of a Rescale.
Integer rescaled(prim::RescaleRounding rounding, const IntegerType& int32, Integer x, Integer multiplier,
                 Integer shift);

}  // namespace tl::runtime
