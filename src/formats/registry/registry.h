#pragma once

#include <vector>

#include "formats/format.h"

namespace tl {

std::vector<const Format*> all_formats();

// The format of a file, by its content alone. Null if none knows it.
const Format* recognize(const ByteSource& file);

}  // namespace tl
