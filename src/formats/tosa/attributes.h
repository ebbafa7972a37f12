#pragma once

#include <string_view>

#include "catalog/catalog.h"
#include "core/dtype.h"
#include "formats/flatbuffer/table.h"

namespace tl::tosa {

// The attributes of one operator of the file, with the numbers that TOSA stores as bytes read as numbers. `definition`
// may be null; `dtype` is that of the operator's first input.
Attributes attributes_of(const flatbuffer::Table& op, const OperatorDefinition* definition, const Catalog& catalog,
                         std::string_view release, DType dtype);

}  // namespace tl::tosa
