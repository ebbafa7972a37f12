// TensorProto.DataType
#pragma once

#include <cstdint>
#include <string_view>

#include "core/attribute.h"
#include "core/dtype.h"

namespace tl::onnx {

// `unknown` for a number or a name that is no type.
DType element_type(std::int64_t number);
DType element_type_named(std::string_view name);

// The member by its name, such as FLOAT; a number that names none stays a number.
Literal element_type_literal(std::int64_t number);

}  // namespace tl::onnx
