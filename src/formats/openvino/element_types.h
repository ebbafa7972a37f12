#pragma once

#include <string_view>

#include "core/dtype.h"

namespace tl::openvino {

// Takes both spellings, an attribute's "f32" and a port's "FP32". Unknown for any other, and for an open type.
DType element_type_named(std::string_view name);

// Whether the name, such as "dynamic", leaves the type open on purpose.
bool is_open_type(std::string_view name);

}  // namespace tl::openvino
