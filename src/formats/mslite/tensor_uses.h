#pragma once

#include <vector>

#include "formats/mslite/decode_tensors.h"

namespace tl::mslite {

// One for each of `tensors`, which are those of the root table.
std::vector<TensorUse> find_tensor_uses(const flatbuffer::Table& root, const std::vector<flatbuffer::Table>& tensors,
                                        std::optional<Release> release);

}  // namespace tl::mslite
