// An operator's options, as attributes.
#pragma once

#include <string>

#include "formats/tflite/storage.h"

namespace tl::tflite {

// "CONV_2D", or "BUILTIN_250" for a code that is newer than the schema.
std::string builtin_name(std::int64_t code);

Attributes builtin_options_of(const flatbuffer::Table& op);
// The entries of a FlexBuffers map; anything else as the one attribute `custom_options`.
Attributes custom_options_of(const flatbuffer::Table& op, std::string_view type, Storage& storage);

}  // namespace tl::tflite
