#pragma once

#include "formats/tflite/storage.h"

namespace tl::tflite {

// Of a value whose scales vary from block to block: a map with `block_size`, and with the indices among the model's
// values of its `scales` and `zero_points`.
inline constexpr std::string_view blocks_annotation = "block quantization";
// Of a value that is quantised in a way that we only show.
inline constexpr std::string_view other_quantization_annotation = "other quantization";
// The type_name of a handle to a variable or a table.
inline constexpr std::string_view resource_type_name = "resource";

// Adds a value for each tensor of the subgraph. `is_custom` has an entry for each operator code.
Range<Value> decode_tensors(const flatbuffer::Table& subgraph, const std::vector<bool>& is_custom, Storage& storage,
                            Model& model);

}  // namespace tl::tflite
