#pragma once

#include <cstdint>
#include <string_view>

#include "core/model.h"
#include "formats/xmodel/messages.h"

namespace tl::xmodel {

// Constant::encoding of weights that the compiler has taken out of their operator.
inline constexpr std::uint32_t compiled_away = 1;

// The value that an operator makes, but for where a constant's bytes are.
Value output_of(const OperatorMessage& op, Model& model);

// Of "FLOAT32", "xint8" and the like; unknown for any other text.
DType dtype_spelled(std::string_view name);

}  // namespace tl::xmodel
