// Constants that are not stored as a dense array.
#pragma once

#include "formats/document.h"
#include "formats/flatbuffer/table.h"

namespace tl::tflite {

enum class Encoding : std::uint8_t { dense, strings, sparse };

inline constexpr std::string_view sparsity_annotation = "sparsity";

// The layout of a sparse tensor, with the places in the file of its index arrays: all that read_encoded needs.
Literal describe_sparsity(const flatbuffer::Table& sparsity);

Tensor read_encoded(const Document& document, ValueId value);

}  // namespace tl::tflite
