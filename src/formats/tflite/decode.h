#pragma once

#include "formats/format.h"

namespace tl::tflite {

// Of a node: a map for each tensor that an integer LSTM uses inside, with its name, scale and zero_point.
inline constexpr std::string_view intermediates_annotation = "intermediates";

void decode_model(const Source& file, const FindFile& find_file, Document& document);

}  // namespace tl::tflite
